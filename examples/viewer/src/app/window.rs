//! The window, its keys and its title.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anim_viewer::Fallible;
use anim_viewer::keys::Key;
use anim_viewer::scene::Scene;
use wgpu::CurrentSurfaceTexture;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{self, KeyCode, NamedKey, PhysicalKey};
use winit::window::{Window, WindowId};

use crate::gpu::{Gpu, Renderer};

const TITLE_PERIOD: Duration = Duration::from_millis(250);

pub fn show(scene: Scene, size: [u16; 2]) -> Fallible {
    let mut app = App { scene, size, screen: None, outcome: Ok(()) };
    let events = EventLoop::new().map_err(|error| format!("cannot open a window; try --screenshot ({error})"))?;
    events.run_app(&mut app)?;
    app.outcome
}

/// Letters count by their place on a US keyboard, so that W, A, S and D lie together in any layout.
fn key_of(event: &KeyEvent) -> Option<Key> {
    Some(match (&event.logical_key, event.physical_key) {
        (keyboard::Key::Named(NamedKey::Space), _) => Key::Pause,
        (keyboard::Key::Named(NamedKey::ArrowRight), _) => Key::NextClip,
        (keyboard::Key::Named(NamedKey::ArrowLeft), _) => Key::PreviousClip,
        (keyboard::Key::Named(NamedKey::ArrowUp), _) => Key::Closer,
        (keyboard::Key::Named(NamedKey::ArrowDown), _) => Key::Away,
        (_, PhysicalKey::Code(KeyCode::ShiftLeft | KeyCode::ShiftRight)) => Key::Run,
        (_, PhysicalKey::Code(KeyCode::KeyW)) => Key::Forward,
        (_, PhysicalKey::Code(KeyCode::KeyA)) => Key::Left,
        (_, PhysicalKey::Code(KeyCode::KeyS)) => Key::Back,
        (_, PhysicalKey::Code(KeyCode::KeyD)) => Key::Right,
        (_, PhysicalKey::Code(KeyCode::KeyJ)) => Key::Jump,
        (_, PhysicalKey::Code(KeyCode::KeyF)) => Key::Attack,
        (_, PhysicalKey::Code(KeyCode::KeyK)) => Key::Skeleton,
        (_, PhysicalKey::Code(KeyCode::KeyI)) => Key::Info,
        (_, PhysicalKey::Code(KeyCode::KeyC)) => Key::Camera,
        _ => return None,
    })
}

/// Whether a key acts again and again while it is held.
fn repeats(key: Key) -> bool {
    matches!(key, Key::NextClip | Key::PreviousClip | Key::Closer | Key::Away)
}

struct App {
    scene: Scene,
    size: [u16; 2],
    screen: Option<Screen>,
    outcome: Fallible,
}

impl App {
    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Fallible {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => screen.configure(),
            WindowEvent::RedrawRequested => screen.frame(&mut self.scene)?,
            WindowEvent::Focused(false) => self.scene.release_keys(),
            WindowEvent::KeyboardInput { event, .. } => match key_of(&event) {
                Some(key) if !event.repeat || repeats(key) => self.scene.set_key(key, event.state.is_pressed())?,
                None if event.logical_key == NamedKey::Escape && event.state.is_pressed() => events.exit(),
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn exit_on_error(&mut self, events: &ActiveEventLoop, outcome: Fallible) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = Screen::open(events, &self.scene, self.size).map(|screen| self.screen = Some(screen));
        self.exit_on_error(events, opened);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = self.handle(events, event);
        self.exit_on_error(events, handled);
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    renderer: Renderer,
    ticked: Instant,
    titled: Instant,
}

impl Screen {
    fn open(events: &ActiveEventLoop, scene: &Scene, [width, height]: [u16; 2]) -> Fallible<Self> {
        let attributes =
            Window::default_attributes().with_title("anim").with_inner_size(LogicalSize::new(width, height));
        let window = Arc::new(events.create_window(attributes)?);
        let instance = Gpu::instance();
        let surface = instance.create_surface(window.clone())?;
        let gpu = Gpu::new(&instance, Some(&surface))?;

        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or("the GPU cannot draw to this window")?;
        let srgb = surface.get_capabilities(&gpu.adapter).formats.into_iter().find(|format| format.has_srgb_suffix());
        config.format = srgb.unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let renderer = Renderer::new(&gpu, config.format, scene)?;
        let now = Instant::now();
        let mut screen = Self { window, surface, config, gpu, renderer, ticked: now, titled: now };
        screen.configure();
        Ok(screen)
    }

    fn configure(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.gpu.device, &self.config);
        self.window.request_redraw();
    }

    fn frame(&mut self, scene: &mut Scene) -> Fallible {
        self.window.request_redraw();
        let frame = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => frame,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(()),
            CurrentSurfaceTexture::Outdated => {
                self.configure();
                return Ok(());
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err("the window's surface was lost".into());
            }
        };
        let now = Instant::now();
        scene.tick((now - std::mem::replace(&mut self.ticked, now)).as_secs_f64())?;
        let uploaded = self.renderer.upload(&self.gpu, scene)?;
        self.renderer.draw(&self.gpu, scene, &frame.texture)?;
        self.gpu.queue.present(frame);

        if now - self.titled >= TITLE_PERIOD {
            self.titled = now;
            self.window.set_title(&format!("anim: {}, {} kB uploaded", scene.status(), uploaded / 1000));
        }
        Ok(())
    }
}
