//! A batch on a pool of its own does not wait for the global pool.

use std::collections::HashSet;
use std::sync::{Barrier, Mutex};

use anim_batch::{Batch, rayon};
use anim_core::Executor;

#[test]
fn a_dedicated_batch_runs_on_its_threads_while_the_global_pool_is_full() {
    let batch = Batch::dedicated(2).unwrap();
    let [blocked, released] = [0; 2].map(|_| Barrier::new(rayon::current_num_threads() + 1));
    let (both_at_work, threads) = (Barrier::new(2), Mutex::new(HashSet::new()));
    rayon::in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            blocked.wait();
            released.wait();
        });
        blocked.wait();
        batch.for_each(2, &|_| {
            threads.lock().unwrap().insert(std::thread::current().id());
            both_at_work.wait();
        });
        released.wait();
    });
    assert_eq!((batch.threads(), threads.into_inner().unwrap().len()), (2, 2));
}
