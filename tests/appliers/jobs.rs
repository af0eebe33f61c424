//! Large work reaches the executor as several jobs, and small work never does.

use std::sync::atomic::{AtomicUsize, Ordering};

use anim_core::glam::Vec3;
use anim_core::{Animator, Clip, Curve, Executor, Hierarchy, Joint, Ownership, Properties, Rig, Segment, Transform};
use anim_testkit::executors::Recording;

use crate::support::offset;

/// Notes, for each job, how far it moved a counter of the work that has been done.
struct Metering<'a> {
    done: &'a AtomicUsize,
    shares: std::cell::RefCell<Vec<usize>>,
}

impl Executor for Metering<'_> {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        for index in 0..count {
            let before = self.done.load(Ordering::Relaxed);
            job(index);
            self.shares.borrow_mut().push(self.done.load(Ordering::Relaxed) - before);
        }
    }
}

/// Checks that `run` does all the work of a large size within jobs, and that of a small one outside them.
fn assert_split(done: &AtomicUsize, [small, large]: [usize; 2], run: impl Fn(usize, &dyn Executor)) {
    for size in [small, large] {
        let executor = Metering { done, shares: Default::default() };
        run(size, &executor);
        let (total, shares) = (done.swap(0, Ordering::Relaxed), executor.shares.take());
        assert!(total >= size);
        if size == small {
            assert_eq!(shares, []);
        } else {
            assert_eq!(shares.iter().sum::<usize>(), total);
            assert!(shares.iter().all(|&share| share <= total / 4), "{shares:?}");
        }
    }
}

/// Sixteen joints, each under the one before.
fn chain() -> Rig {
    let rig = (0..15).fold(Rig::builder().joint(Joint::new("root")), |rig, i| rig.joint(Joint::new("link").parent(i)));
    rig.build().unwrap()
}

#[test]
fn sampling_of_rigs_is_split_into_jobs() {
    static SAMPLES: AtomicUsize = AtomicUsize::new(0);
    let rig = chain();
    let curve = Curve::<Vec3>::from_fn(0.0..=1.0, |t| {
        SAMPLES.fetch_add(1, Ordering::Relaxed);
        [t, 0.0, 0.0]
    });
    let clip = Clip::builder_for(&rig).position(0, curve.unwrap()).build().unwrap();
    assert_split(&SAMPLES, [4, 1000], |size, executor| {
        let mut anim = Animator::new();
        let ids = Vec::from_iter((0..size).map(|_| anim.spawn(&rig).unwrap()));
        ids.iter().try_for_each(|&id| anim.play(id, &clip).map(drop)).unwrap();
        SAMPLES.store(0, Ordering::Relaxed);
        anim.tick(0.5, executor).unwrap();
        assert!(ids.iter().all(|&id| anim.world_matrices(id).unwrap()[15].translation().x == 0.5));
    });
}

#[derive(Clone)]
struct Counting<'a>(&'a AtomicUsize);

impl Properties for Counting<'_> {
    fn position(&self) -> Option<[f32; 3]> {
        Some([0.0; 3])
    }
    fn set_position(&mut self, _: [f32; 3]) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn write_to_the_host_is_split_into_jobs() {
    let writes = AtomicUsize::new(0);
    assert_split(&writes, [200, 40_000], |size, executor| {
        let (mut anim, mut hosts) = (Animator::new(), vec![Counting(&writes); size]);
        let ids = Vec::from_iter(hosts.iter().map(|host| anim.register(host, Ownership::EXCLUSIVE).unwrap()));
        ids.iter().for_each(|&id| anim.set_delta(id, &offset(1.0)).unwrap());
        assert_eq!(anim.apply([Segment::new(&ids, &mut hosts[..])], executor).unwrap().written, size);
    });
}

#[test]
fn propagation_is_split_into_jobs() {
    for (size, is_split) in [(100, false), (40_000, true)] {
        let (mut tree, executor, step) = (Hierarchy::new(), Recording::default(), Transform::from_position(Vec3::X));
        let root = tree.insert(step, None).unwrap();
        let leaves = Vec::from_iter((0..size).map(|_| tree.insert(step, Some(root)).unwrap()));
        tree.propagate(&executor);
        assert!(leaves.iter().all(|&leaf| tree.world(leaf).unwrap().translation().x == 2.0));
        let calls = executor.take();
        assert!(if is_split { calls.iter().any(|&jobs| jobs >= 4) } else { calls.is_empty() }, "{calls:?}");
    }
}

/// Says that it is serial, and notes its calls.
#[derive(Default)]
struct OneThread(Recording);

impl Executor for OneThread {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.for_each(count, job);
    }
    fn is_serial(&self) -> bool {
        true
    }
}

#[test]
fn a_serial_executor_gets_fewer_jobs_and_the_same_results() {
    let rig = chain();
    let run = |executor: &dyn Executor| {
        let (mut anim, mut hosts) = (Animator::new(), vec![Transform::IDENTITY; 20_000]);
        let ids = Vec::from_iter(hosts.iter().map(|host| anim.register(host, Ownership::SHARED).unwrap()));
        let instances = Vec::from_iter((0..2500).map(|_| anim.spawn(&rig).unwrap()));
        for (index, &id) in ids.iter().enumerate() {
            anim.set_delta(id, &offset(index as f32)).unwrap();
        }
        for (index, &id) in instances.iter().enumerate() {
            anim.set_placement(id, Transform::from_position(Vec3::X * index as f32)).unwrap();
        }
        anim.apply([Segment::new(&ids, &mut hosts[..])], executor).unwrap();
        anim.pose(executor);
        for (index, &id) in instances.iter().enumerate() {
            assert_eq!(anim.world_matrices(id).unwrap()[15].translation().x, index as f32);
        }
        hosts
    };
    let (many, one) = (Recording::default(), OneThread::default());
    let hosts = run(&one);
    assert!(hosts == run(&many) && hosts[19_999] != Transform::IDENTITY);
    let [many, few] = [many.take(), one.0.take()].map(|calls| calls.iter().sum::<usize>());
    assert!(4 * few < many, "{few} and {many} jobs");
}
