//! Threads for calls that may never return. One that is late is left behind, and another takes its place.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use computer_use_core::{Code, Error, Pid, Result};
use parking_lot::{Condvar, Mutex};

/// So that one hung app cannot use up the threads of the others.
const MOST_FOR_AN_APP: usize = 4;
const MOST: usize = 64;

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Pool {
    idle: Vec<Sender<Job>>,
    /// The app that each other thread is waiting for, whether or not its caller still is.
    busy: Vec<Pid>,
}

#[derive(Default)]
pub(crate) struct Workers(Arc<(Mutex<Pool>, Condvar)>);

impl Workers {
    /// An error means that the job never started. `None` means that it did, and has not ended in time.
    pub fn run<T: Send + 'static>(
        &self,
        pid: Pid,
        timeout: Duration,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let (end, worker) = (Instant::now() + timeout, self.take(pid, timeout)?);
        let ((sender, answer), pool, own) = (mpsc::channel(), Arc::downgrade(&self.0), worker.clone());
        let job = move || {
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job));
            // Before the answer, so that the caller's next job finds this thread free.
            if let Some(shared) = pool.upgrade() {
                let mut pool = shared.0.lock();
                pool.busy.iter().position(|&other| other == pid).map(|at| pool.busy.swap_remove(at));
                pool.idle.push(own);
                shared.1.notify_all();
            }
            _ = sender.send(outcome);
        };
        worker.send(Box::new(job)).expect("a worker lasts as long as its sender");
        match answer.recv_timeout(end.saturating_duration_since(Instant::now())) {
            Ok(outcome) => Ok(Some(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))),
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => Ok(None),
        }
    }

    fn take(&self, pid: Pid, timeout: Duration) -> Result<Sender<Job>> {
        let is_full = |pool: &mut Pool| {
            pool.busy.len() >= MOST
                || pool.busy.iter().filter(|&&other| other == pid).count() >= MOST_FOR_AN_APP
        };
        let mut pool = self.0.0.lock();
        if timeout.is_zero() || self.0.1.wait_while_for(&mut pool, is_full, timeout).timed_out() {
            return Err(Error::unresponsive());
        }
        let worker = pool.idle.pop().map_or_else(spawn, Ok)?;
        pool.busy.push(pid);
        Ok(worker)
    }
}

fn spawn() -> Result<Sender<Job>> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let started = thread::Builder::new().name("uia".into()).spawn(|| jobs.into_iter().for_each(|job| job()));
    started
        .map(|_| sender)
        .map_err(|e| Error::new(Code::UnexpectedError, format!("Cannot start a thread: {e}.")))
}
