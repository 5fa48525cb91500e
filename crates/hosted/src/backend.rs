use std::cell::RefCell;

use computer_use_core::{Activity, App, Arrangement, Backend, Check, ClipboardLoan, Code, Deadline, Error};
use computer_use_core::{Chord, Region, Result, Route, Scope, Semantic, Shortcuts, Stack, Stamp, Surface};
use computer_use_core::{Handle, Image, Input, Layer, Modifiers, Performed, Pid, Point, Reader, Rect};
use computer_use_core::{TextState, Window};
use serde_json::json;

use crate::tree::{Pass, Place};
use crate::{HostedBackend, capture, garbled, requests};

thread_local! {
    /// What the action under way is aimed at, so that the adapter can make sure that a click lands on it.
    static AIMED: RefCell<Option<Place>> = const { RefCell::new(None) };
}

fn unsupported<T>(what: &str) -> Result<T> {
    Err(Error::new(Code::Unsupported, format!("This app's adapter cannot {what}.")))
}

impl Backend for HostedBackend {
    fn checks(&self) -> Vec<Check> {
        Vec::new()
    }

    fn command_modifier(&self) -> Modifiers {
        if cfg!(target_os = "macos") { Modifiers::META } else { Modifiers::CTRL }
    }

    fn windows(&self) -> Result<Vec<Window>> {
        self.ask("windows", json!({}))
    }

    fn app(&self, pid: Pid) -> Result<App> {
        self.ask::<Option<App>>("app", json!({"pid": pid}))?.ok_or_else(|| Error::exited(pid))
    }

    fn activity(&self) -> &Activity {
        &self.activity
    }

    fn reader(&self, family: &[Window], scope: Scope, deadline: Deadline) -> Result<Box<dyn Reader + '_>> {
        if scope != Scope::Known {
            AIMED.take();
        }
        Ok(Box::new(Pass { backend: self, family: family.to_vec(), scope, deadline, nodes: [].into() }))
    }

    fn stamp(&self, _: &[Window]) -> Option<Stamp> {
        None
    }

    fn is_unchanged(&self, _: &[Window], _: Stamp) -> bool {
        false
    }

    fn text_state(&self, field: &Handle, _: Deadline) -> Result<Option<TextState>> {
        let Place { window, node, .. } = field.native();
        let state: Option<(String, usize, usize)> =
            self.ask("text", json!({"window": window, "node": node}))?;
        Ok(state.map(|(text, start, end)| TextState { text, selection: start..end }))
    }

    fn is_covered(&self, element: &Handle, _: Deadline) -> Result<bool> {
        let place: &Place = element.native();
        AIMED.set(Some(place.clone()));
        self.ask("is_covered", json!({"window": place.window, "node": place.node}))
    }

    fn shortcuts(&self, controls: &[Handle], _: Deadline) -> Result<Vec<Option<Shortcuts>>> {
        let told = |control: &Handle| {
            let chords = control.native::<Place>().shortcuts.iter();
            let accelerators: Vec<_> =
                chords.filter_map(|text| Chord::parse(text, self.command_modifier()).ok()).collect();
            (!accelerators.is_empty()).then_some(Shortcuts { accelerators, mnemonic: None })
        };
        Ok(controls.iter().map(told).collect())
    }

    fn perform(&self, element: &Handle, request: &Semantic, insist: bool, _: Deadline) -> Result<Performed> {
        let (Place { window, node, .. }, (kind, mut request)) =
            (element.native(), requests::of_request(request));
        request["insist"] = insist.into();
        let done = self.ask("perform", json!({"window": window, "node": node, "request": request}))?;
        Ok(if done { Performed::Done(kind) } else { Performed::NotOffered })
    }

    fn input_routes(&self, _: &Window, _: &Input) -> Result<Vec<Route>> {
        match self.ask("takes_input", json!({}))? {
            true => Ok(vec![Route::AppTargetedEvent]),
            false => unsupported("do that, and takes no keys or pointer"),
        }
    }

    fn activate(&self, window: &Window, _: Route) -> Result<()> {
        self.ask("focus", json!({"window": window.id}))
    }

    fn has_keyboard(&self, window: &Window, _: Route) -> Result<bool> {
        Ok(self.windows()?.iter().any(|now| now.id == window.id && now.active))
    }

    fn surface_at(&self, point: Point) -> Result<Option<Surface>> {
        let front = self.windows()?.into_iter().find(|window| window.bounds.contains(point));
        Ok(front.map(|window| Surface { pid: window.pid, window: Some(window.id) }))
    }

    fn send(&self, window: &Window, _: Route, input: &Input, _: Deadline) -> Result<&'static str> {
        let (kind, mut event) = requests::of_input(input);
        event["node"] = AIMED.take().map(|place| place.node).into();
        self.ask::<()>("send", json!({"window": window.id, "event": event})).map(|()| kind)
    }

    fn arrange(&self, window: &Window, wanted: Arrangement) -> Result<&'static str> {
        let method = match wanted {
            Arrangement::Focus => "focus",
            Arrangement::Close => "close",
            _ => return unsupported("move, resize or minimize a window"),
        };
        self.ask::<()>(method, json!({"window": window.id})).map(|()| method)
    }

    fn clipboard_text(&self, _: Deadline) -> Result<Option<String>> {
        unsupported("use the clipboard")
    }

    fn set_clipboard_text(&self, _: &str) -> Result<()> {
        unsupported("use the clipboard")
    }

    fn lend_clipboard(&self, _: &str, _: Pid) -> Result<Box<dyn ClipboardLoan + '_>> {
        unsupported("paste")
    }

    fn stack(&self) -> Result<Stack> {
        let layer = |window: Window| {
            let bounds = window.bounds;
            Layer { surface: window.id, window, popup: false, bounds, solid: bounds.into() }
        };
        let layers: Vec<_> = self.windows()?.into_iter().map(layer).collect();
        let screen = layers.iter().map(|layer| layer.bounds).reduce(Rect::union).unwrap_or_default();
        Ok(Stack { screen, layers })
    }

    fn capture_screen(&self, _: Rect) -> Result<Image> {
        unsupported("picture the screen")
    }

    fn capture_layer(&self, layer: &Layer, part: Rect, _: &Region) -> Result<(Image, Region)> {
        let png = (self.host)("screenshot", &json!({"window": layer.window.id}).to_string())?;
        let image = capture::cut(&png, layer.bounds, part).map_err(|why| garbled("screenshot", why))?;
        Ok((image, Region::default()))
    }
}
