//! AXObserver. Each one lives and dies on a thread of its own, which runs the run loop that it needs.

use std::ffi::c_void;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{ptr, thread};

use accessibility_sys::{self as ax, AXObserverRef, AXUIElementRef};
use computer_use_core::Pid;
use core_foundation::base::{CFType, TCFType};
use core_foundation::runloop::{CFRunLoop, CFRunLoopRunResult, CFRunLoopSource, kCFRunLoopDefaultMode};
use core_foundation::string::{CFString, CFStringRef};
use objc2::rc::autoreleasepool;

use super::accessibility::{application, status, within};
use super::foundation::owned;
use crate::system::{AxError, AxResult, Subscription};

/// How long a thread outlives its subscription.
const LINGER: Duration = Duration::from_secs(5);

struct Listener(Box<dyn Fn() + Send>);

unsafe extern "C" fn on_notification(
    _: AXObserverRef,
    _: AXUIElementRef,
    _: CFStringRef,
    listener: *mut c_void,
) {
    // SAFETY: this is called only by the run loop in `observe`, which the listener outlives.
    (unsafe { &*listener.cast::<Listener>() }.0)();
}

pub fn observe(
    pid: Pid,
    names: &'static [&'static str],
    timeout: Duration,
    notify: Box<dyn Fn() + Send>,
) -> AxResult<Subscription> {
    let (subscription, (report, registered)) = (Arc::new(()), mpsc::channel());
    let wanted = Arc::downgrade(&subscription);
    thread::spawn(move || {
        let listener = Listener(notify);
        let observer = autoreleasepool(|_| register(pid, names, timeout, &listener));
        _ = report.send(observer.as_ref().map(drop).map_err(|&error| error));
        let Ok(observer) = observer else { return };
        // SAFETY: the source belongs to the observer, which is alive, and the mode is a constant.
        let (source, mode) = unsafe {
            let source = ax::AXObserverGetRunLoopSource(observer.as_CFTypeRef() as AXObserverRef);
            (CFRunLoopSource::wrap_under_get_rule(source), kCFRunLoopDefaultMode)
        };
        CFRunLoop::get_current().add_source(&source, mode);
        let turn = || autoreleasepool(|_| CFRunLoop::run_in_mode(mode, LINGER, false));
        while wanted.strong_count() > 0 && turn() != CFRunLoopRunResult::Finished {}
    });
    registered.recv().unwrap_or(Err(AxError::FAILURE))?;
    Ok(Box::new(subscription))
}

fn register(pid: Pid, names: &[&str], timeout: Duration, listener: &Listener) -> AxResult<CFType> {
    let (app, mut observer) = (application(pid), ptr::null_mut());
    // SAFETY: the callback has the type that is asked for, and what is created is owned.
    status(unsafe { ax::AXObserverCreate(pid as i32, on_notification, &raw mut observer) })?;
    let retained = unsafe { owned(observer.cast()) }.ok_or(AxError::FAILURE)?;
    for name in names.iter().map(|name| CFString::new(name)) {
        let (app, listener) = (within(&app, timeout), ptr::from_ref(listener).cast_mut().cast());
        // SAFETY: the observer, the element and the name are all retained.
        let code =
            unsafe { ax::AXObserverAddNotification(observer, app, name.as_concrete_TypeRef(), listener) };
        if code == ax::kAXErrorCannotComplete {
            return Err(AxError(code));
        }
    }
    Ok(retained)
}
