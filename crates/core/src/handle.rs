use std::any::Any;
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

/// A backend's own identity for one native element. Two handles are equal when the backend's are.
#[derive(Debug, Clone)]
pub struct Handle {
    hash: u64,
    native: Arc<dyn Native>,
}

trait Native: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Debug + Eq + Send + Sync> Native for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Handle {
    pub fn new<T: Any + Debug + Eq + Hash + Send + Sync>(native: T) -> Self {
        Self { hash: FxBuildHasher.hash_one(&native), native: Arc::new(native) }
    }

    pub(crate) fn is<T: Any>(&self) -> bool {
        (&*self.native as &dyn Any).is::<T>()
    }

    /// # Panics
    /// If another backend made the handle. A desktop has one backend, so that is a bug.
    pub fn native<T: Any>(&self) -> &T {
        (&*self.native as &dyn Any).downcast_ref().expect("a handle goes back to the backend that made it")
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && Native::equals(&*self.native, &*other.native as &dyn Any)
    }
}

impl Eq for Handle {}

impl Hash for Handle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}
