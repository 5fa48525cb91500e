//! UI Automation's client calls, each of which crosses to an app.

use computer_use_core::WindowId;
use computer_use_fake::{Kind, Uid};
use computer_use_windows::system::{Automation, Cached, Element, Request, UiaResult, failure, property};

use crate::properties::default;
use crate::screen::POPUP;
use crate::tree::Ui;
use crate::{Simulator, State};

impl State {
    fn cached(&mut self, ui: Ui, properties: &[i32]) -> Cached {
        self.elements_sent += 1;
        if properties.contains(&property::VALUE) {
            self.note_read(ui);
        }
        let values = properties
            .iter()
            .filter_map(|&id| Some((id, self.property(ui, id).or_else(|| default(id))?)))
            .collect();
        Cached { element: Element::new(ui), values }
    }

    /// This provider gives a password away, as a careless one does.
    fn note_read(&mut self, ui: Ui) {
        self.password_reads += usize::from(matches!(ui, Ui::Widget(uid) if self.kind(uid) == Kind::Password));
    }
}

impl Simulator {
    /// `answer` is given the field, and the two ends of its selection and of its text.
    fn ask_field<T>(
        &self,
        call: &'static str,
        element: &Element,
        answer: impl FnOnce(&mut State, Uid, [usize; 3]) -> T,
    ) -> UiaResult<T> {
        let ui = *element.native();
        let Ui::Widget(uid) = ui else { return Err(failure::NOT_SUPPORTED) };
        self.ask(call, ui, |state| {
            state.require(ui, property::HAS_TEXT)?;
            let selection = state.world.widgets[&uid].selection.clone();
            Ok(answer(state, uid, [selection.start, selection.end, usize::MAX]))
        })
    }
}

impl Automation for Simulator {
    fn connect(&self) -> UiaResult<()> {
        Ok(())
    }

    fn element_of(&self, window: WindowId, properties: &[i32]) -> UiaResult<Cached> {
        let ui = window.checked_sub(POPUP).map_or(Ui::Window(window), Ui::Popup);
        self.ask("element_of", ui, |state| Ok(state.cached(ui, properties)))
    }

    fn refresh(&self, element: &Element, properties: &[i32]) -> UiaResult<Cached> {
        let ui = *element.native();
        self.ask("refresh", ui, |state| Ok(state.cached(ui, properties)))
    }

    fn children(&self, parent: &Element, on_screen_only: bool, properties: &[i32]) -> UiaResult<Vec<Cached>> {
        let ui = *parent.native();
        self.ask("children", ui, |state| {
            let mut children = state.children(ui);
            children.retain(|&child| !(on_screen_only && state.is_scrolled_away(child)));
            Ok(children.into_iter().map(|child| state.cached(child, properties)).collect())
        })
    }

    fn find_item(&self, container: &Element, name: &str) -> UiaResult<Option<Element>> {
        let ui = *container.native();
        let Ui::Widget(uid) = ui else { return Err(failure::NOT_SUPPORTED) };
        self.ask("find_item", ui, |state| {
            state.require(ui, property::HAS_ITEM_CONTAINER)?;
            let list = &state.world.widgets[&uid];
            let row = (0..list.spec.rows).find(|&row| list.row_text(row) == name);
            Ok(row.map(|row| Element::new(Ui::Row(uid, row))))
        })
    }

    fn text(&self, element: &Element) -> UiaResult<String> {
        self.ask_field("text", element, |state, uid, [.., end]| {
            state.note_read(Ui::Widget(uid));
            state.native_text(uid, end)
        })
    }

    fn text_to_selection(&self, element: &Element) -> UiaResult<Option<[String; 2]>> {
        self.ask_field("text_to_selection", element, |state, uid, [start, end, _]| {
            state.note_read(Ui::Widget(uid));
            Some([start, end].map(|at| state.native_text(uid, at)))
        })
    }

    fn text_offsets(&self, element: &Element) -> UiaResult<[usize; 3]> {
        self.ask_field("text_offsets", element, |state, uid, ends| ends.map(|at| state.units(uid, at)))
    }

    fn request(&self, element: &Element, request: &Request) -> UiaResult<()> {
        let ui = *element.native();
        // It is all that a placeholder can do.
        if let (Request::Realize, Ui::Row(list, row)) = (request, ui) {
            self.state().realized.insert(list, row);
        }
        self.ask("request", ui, |state| {
            let pid = state.window_of(ui).map_or(0, |window| window.pid);
            state.requests.push(request.clone());
            let outcome = state.perform(ui, request);
            state.notify(pid);
            outcome
        })
    }
}
