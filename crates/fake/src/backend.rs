use computer_use_core::{
    Activity, App, Backend, Check, Deadline, Error, Handle, Image, Input, Performed, Pid,
};
use computer_use_core::{Arrangement, ClipboardLoan};
use computer_use_core::{Layer, Rect, Region, Shortcuts, Stack};
use computer_use_core::{Point, Reader, Result, Route, Scope, Semantic, Stamp, Surface, TextState, Window};
use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;

use crate::desktop::Loan;
use crate::tree::FakeReader;
use crate::{Kind, Part, World};

pub struct FakeBackend {
    world: Mutex<World>,
    activity: Activity,
}

impl Default for FakeBackend {
    fn default() -> Self {
        Self { world: Mutex::new(World::standard()), activity: Activity::default() }
    }
}

impl FakeBackend {
    /// See [`World::script`].
    pub fn script(&self, pid: Pid, command: &str) -> Result<Value> {
        self.change(|world| world.script(pid, command))
    }

    fn world(&self) -> MutexGuard<'_, World> {
        let mut world = self.world.lock();
        world.advance();
        world
    }

    fn change<T>(&self, change: impl FnOnce(&mut World) -> T) -> T {
        let outcome = change(&mut self.world());
        self.activity.note_desktop();
        outcome
    }
}

impl Backend for FakeBackend {
    fn checks(&self) -> Vec<Check> {
        vec![Check::of("desktop", Ok("The in-memory desktop.".to_owned()))]
    }

    fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.world().window_list())
    }

    fn app(&self, pid: Pid) -> Result<App> {
        let name = self
            .world()
            .apps
            .get(&pid)
            .filter(|app| app.running)
            .ok_or_else(|| Error::exited(pid))?
            .name
            .clone();
        Ok(App {
            pid,
            ids: vec![format!("fake.{}", name.to_lowercase().replace(' ', "-"))],
            name,
            ..App::default()
        })
    }

    fn activity(&self) -> &Activity {
        &self.activity
    }

    fn reader(&self, family: &[Window], scope: Scope, _: Deadline) -> Result<Box<dyn Reader + '_>> {
        Ok(Box::new(FakeReader { world: &self.world, family: family.to_vec(), scope }))
    }

    fn stamp(&self, family: &[Window]) -> Option<Stamp> {
        Some(Stamp { events: self.activity.count(family.first()?.pid), taken: std::time::Instant::now() })
    }

    fn is_unchanged(&self, family: &[Window], stamp: Stamp) -> bool {
        self.stamp(family).is_some_and(|now| now.events == stamp.events)
    }

    fn text_state(&self, field: &Handle, _: Deadline) -> Result<Option<TextState>> {
        let Part::Widget(uid) = field.native() else { return Ok(None) };
        Ok(self.world().widgets.get(uid).filter(|widget| widget.spec.kind.holds_text()).map(|widget| {
            let spec = &widget.spec;
            let text = if spec.kind == Kind::Password {
                "•".repeat(spec.text.chars().count())
            } else {
                spec.text.clone()
            };
            TextState { text, selection: widget.selection.clone() }
        }))
    }

    fn shortcuts(&self, controls: &[Handle], _: Deadline) -> Result<Vec<Option<Shortcuts>>> {
        let world = self.world();
        let chord = |control: &Handle| match control.native() {
            Part::Widget(uid) => world.widgets.get(uid)?.spec.chord(),
            _ => None,
        };
        let of = |control| Shortcuts { accelerators: chord(control).into_iter().collect(), mnemonic: None };
        Ok(controls.iter().map(of).map(Some).collect())
    }

    fn perform(&self, element: &Handle, request: &Semantic, _: bool, _: Deadline) -> Result<Performed> {
        let part = *element.native();
        self.change(|world| {
            let Some(pid) = world.window_of(part).map(|window| window.pid) else {
                return Ok(Performed::NotOffered);
            };
            world.require_awake(pid)?;
            match (request, part) {
                (Semantic::Press, Part::Widget(uid)) if world.widgets[&uid].spec.kind.holds_text() => {
                    world.focus(uid)
                }
                (Semantic::Press, _) => world.press(part),
                (Semantic::Focus, Part::Widget(uid)) => world.focus(uid),
                (Semantic::Reveal, Part::Row(list, row)) => world.scroll_to(list, row),
                (&Semantic::PlaceCaret(at), Part::Widget(uid)) => {
                    world.widgets.entry(uid).and_modify(|field| field.selection = at..at);
                }
                (Semantic::Edit { range, text, .. }, Part::Widget(uid)) => {
                    world.edit(uid, range.clone(), text)
                }
                _ => return Ok(Performed::NotOffered),
            }
            Ok(Performed::Done("fake.action"))
        })
    }

    fn input_routes(&self, _: &Window, _: &Input) -> Result<Vec<Route>> {
        Ok(vec![Route::AppTargetedEvent, Route::GlobalHid])
    }

    fn activate(&self, window: &Window, _: Route) -> Result<()> {
        self.change(|world| world.raise(window.id));
        Ok(())
    }

    fn has_keyboard(&self, window: &Window, _: Route) -> Result<bool> {
        Ok(self.world().windows.first().is_some_and(|front| front.id == window.id && !front.minimized))
    }

    fn surface_at(&self, point: Point) -> Result<Option<Surface>> {
        Ok(self.world().window_at(point).map(|window| Surface { pid: window.pid, window: Some(window.id) }))
    }

    fn send(&self, window: &Window, route: Route, input: &Input, _: Deadline) -> Result<&'static str> {
        self.change(|world| match route {
            Route::GlobalHid => world.receive_anywhere(input),
            _ => world.receive(window.id, input),
        });
        Ok("fake.input")
    }

    fn arrange(&self, window: &Window, wanted: Arrangement) -> Result<&'static str> {
        self.change(|world| world.arrange(window.id, wanted));
        Ok("fake.window")
    }

    fn clipboard_text(&self, _: Deadline) -> Result<Option<String>> {
        Ok(self.world().clipboard.clone())
    }

    fn set_clipboard_text(&self, text: &str) -> Result<()> {
        self.world().clipboard = Some(text.to_owned());
        Ok(())
    }

    fn lend_clipboard(&self, text: &str, _: Pid) -> Result<Box<dyn ClipboardLoan + '_>> {
        Ok(Box::new(Loan { world: &self.world, earlier: self.world().clipboard.replace(text.to_owned()) }))
    }

    fn stack(&self) -> Result<Stack> {
        Ok(self.world().stack())
    }

    fn capture_screen(&self, area: Rect) -> Result<Image> {
        Ok(self.world().paint(area, None))
    }

    fn capture_layer(&self, layer: &Layer, part: Rect, _: &Region) -> Result<(Image, Region)> {
        Ok((self.world().paint(part, Some(layer.window.id)), Region::default()))
    }
}
