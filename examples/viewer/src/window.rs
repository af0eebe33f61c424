//! The window, its keys and its title.

use std::sync::Arc;
use std::time::{Duration, Instant};

use wgpu::CurrentSurfaceTexture;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use crate::Fallible;
use crate::crowd::Crowd;
use crate::model::Model;
use crate::renderer::{Gpu, Renderer};

const TITLE_PERIOD: Duration = Duration::from_millis(250);

pub fn show(model: Model, crowd: Crowd) -> Fallible {
    let mut app = App { model, crowd, screen: None, outcome: Ok(()) };
    let events = EventLoop::new().map_err(|error| format!("cannot open a window; try --screenshot ({error})"))?;
    events.run_app(&mut app)?;
    app.outcome
}

struct App {
    model: Model,
    crowd: Crowd,
    screen: Option<Screen>,
    outcome: Fallible,
}

impl App {
    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Fallible {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => screen.configure(),
            WindowEvent::RedrawRequested => screen.frame(&mut self.crowd)?,
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => match event.logical_key {
                Key::Named(NamedKey::Escape) => events.exit(),
                Key::Named(NamedKey::Space) if !event.repeat => self.crowd.toggle_pause()?,
                Key::Named(NamedKey::ArrowRight) => self.crowd.change_clip(1)?,
                Key::Named(NamedKey::ArrowLeft) => self.crowd.change_clip(-1)?,
                Key::Named(NamedKey::ArrowUp) => screen.distance = (screen.distance / 1.15).max(1.5),
                Key::Named(NamedKey::ArrowDown) => screen.distance = (screen.distance * 1.15).min(2000.0),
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
        let opened = Screen::open(events, &self.model, &self.crowd).map(|screen| self.screen = Some(screen));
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
    distance: f32,
    ticked: Instant,
    titled: Instant,
}

impl Screen {
    fn open(events: &ActiveEventLoop, model: &Model, crowd: &Crowd) -> Fallible<Self> {
        let attributes = Window::default_attributes().with_title("anim").with_inner_size(LogicalSize::new(1280, 720));
        let window = Arc::new(events.create_window(attributes)?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let gpu = Gpu::new(&instance, Some(&surface))?;

        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or("the GPU cannot draw to this window")?;
        let srgb = surface.get_capabilities(&gpu.adapter).formats.into_iter().find(|format| format.has_srgb_suffix());
        config.format = srgb.unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let renderer = Renderer::new(&gpu, config.format, &model.mesh, crowd)?;
        let (distance, now) = (crowd.viewing_distance(), Instant::now());
        let mut screen = Self { window, surface, config, gpu, renderer, distance, ticked: now, titled: now };
        screen.configure();
        Ok(screen)
    }

    fn configure(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.gpu.device, &self.config);
        self.window.request_redraw();
    }

    fn frame(&mut self, crowd: &mut Crowd) -> Fallible {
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
        crowd.tick((now - std::mem::replace(&mut self.ticked, now)).as_secs_f64())?;
        let uploaded = self.renderer.upload(&self.gpu, crowd.animator());
        self.renderer.draw(&self.gpu, &frame.texture, self.distance);
        self.gpu.queue.present(frame);

        if now - self.titled >= TITLE_PERIOD {
            self.titled = now;
            self.window.set_title(&format!("anim: {}, {} kB uploaded", crowd.status(), uploaded / 1000));
        }
        Ok(())
    }
}
