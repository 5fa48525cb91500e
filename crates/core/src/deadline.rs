use std::time::{Duration, Instant};

/// How long an app may stay silent before it counts as hung, unless the caller allows more.
const PATIENCE: Duration = Duration::from_millis(1500);
const WHOLE_JOB: Duration = Duration::from_secs(10);

/// Two limits on a job: when it must be over, and how long any one answer may take.
#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    end: Instant,
    patience: Duration,
}

impl Deadline {
    /// The caller's own limit, or the defaults.
    pub fn new(timeout: Option<Duration>) -> Self {
        Self { end: Instant::now() + timeout.unwrap_or(WHOLE_JOB), patience: timeout.unwrap_or(PATIENCE) }
    }

    pub fn after(timeout: Duration) -> Self {
        Self::new(Some(timeout))
    }

    pub fn remaining(self) -> Duration {
        self.end.saturating_duration_since(Instant::now())
    }

    pub fn expired(self) -> bool {
        self.remaining().is_zero()
    }

    /// How long to wait for the app's next answer.
    pub fn patience(self) -> Duration {
        self.patience.min(self.remaining())
    }
}

impl Default for Deadline {
    fn default() -> Self {
        Self::new(None)
    }
}
