//! Performs an action by the least intrusive route that does it faithfully.

mod action;
mod cell_cursor;
mod cell_editor;
mod cells;
mod choice;
mod drag;
mod entries;
mod keyboard;
mod paragraphs;
mod paste;
mod pointer;
mod read_back;
mod real_input;
mod recheck;
mod reveal;
mod selection;
mod typing;

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

pub use self::action::Action;
use self::read_back::Expectation;
pub use self::read_back::{Evidence, ReadBack};
use crate::{Chord, Code, Deadline, Desktop, Element, Error, Input, Look, Performed, Point};
use crate::{Result, Route, Semantic, Snapshot, States, Subject};

/// How long an app gets to take focus, or to scroll, when asked.
const REACTION: Duration = Duration::from_millis(700);

/// How an action was sent, and what should now be true.
#[derive(Debug, Clone, Serialize)]
pub struct Delivery {
    pub route: Route,
    pub method: &'static str,
    /// Where the action pointed, whether or not the pointer went there.
    pub point: Option<Point>,
    /// False if all was as wanted already.
    pub sent: bool,
    /// False if the app never acknowledged the request.
    pub answered: bool,
    /// Whether the user's pointer was moved, for this or in preparing for it.
    pub moved_pointer: bool,
    /// How long the toolkit waits before it acts. An earlier change is not the whole effect.
    pub delay_ms: u128,
    /// How much later than usual its effect may show.
    pub lag_ms: u128,
    /// The target after any scrolling, or the typing before an Enter, so that those are not taken for the effect.
    #[serde(skip)]
    pub revealed: Option<Arc<Snapshot>>,
    #[serde(skip)]
    expectation: Option<Expectation>,
}

impl Delivery {
    fn new(route: Route, method: &'static str, point: Option<Point>) -> Self {
        Self {
            route,
            method,
            point,
            sent: true,
            answered: true,
            moved_pointer: false,
            delay_ms: 0,
            lag_ms: 0,
            revealed: None,
            expectation: None,
        }
    }

    fn of(performed: Performed, point: Option<Point>) -> Option<Self> {
        let (method, answered, delay) = match performed {
            Performed::Done(method) => (method, true, Duration::ZERO),
            Performed::Scheduled(method, delay) => (method, true, delay),
            Performed::Unanswered(method) => (method, false, Duration::ZERO),
            Performed::NotOffered => return None,
        };
        Some(Self { answered, delay_ms: delay.as_millis(), ..Self::new(Route::AxSemantic, method, point) })
    }
}

/// One action on its way.
struct Courier<'a> {
    desktop: &'a Desktop,
    look: &'a Look,
    subject: Subject,
    /// The element's states before anything was done, scrolling included.
    judged: States,
    forced: Option<Route>,
    moved_pointer: bool,
    /// The point that the caller gave, which was judged by the element under it.
    judged_point: Option<Point>,
    /// Something has been sent, so the action cannot be started afresh.
    has_begun: Cell<bool>,
    /// Held from before anything is sent to the end, so that no other client's input comes between.
    input_lock: Option<crate::turn::Turn>,
}

impl Desktop {
    pub fn deliver(
        &self,
        look: &Look,
        subject: Subject,
        destination: Option<&Subject>,
        action: &Action,
        forced: Option<Route>,
    ) -> Result<Delivery> {
        self.require_not_stopped()?;
        subject.require_operable()?;
        self.cache.forget(look.target);
        let mut courier = Courier::new(self, look, subject, forced);
        courier.judged_point = action.point();
        if matches!(action, Action::Pick) {
            let _turn = self.take_turn(look.timeout_ms)?;
            return courier.pick();
        }
        courier.recheck()?;
        // A semantic action waits its turn too: it can move the focus from under another client's keys.
        courier.take_turn()?;
        let revealed = courier.reveal()?.then(|| courier.subject.snapshot.clone());
        if action.point().is_none()
            && !matches!(action, Action::Key { .. } | Action::Scroll { .. } | Action::Reveal)
        {
            courier.require_uncovered_in_window()?;
        }
        let delivery = match action {
            Action::Click { at, button, count, modifiers } => {
                courier.click(*at, *button, *count, modifiers.as_deref())
            }
            Action::Hover { at } => courier.hover(*at),
            Action::Drag { at, to } => courier.drag(*at, destination, *to),
            Action::Check { at, checked } => courier.check(*at, *checked),
            Action::Select { at } => courier.select(*at),
            Action::Reveal | Action::Pick => Ok(Delivery::new(Route::AxSemantic, "scroll into view", None)),
            Action::Type { text, replace, submit } => courier.type_text(text, *replace, *submit),
            Action::Key { chord } => courier.press_key(self.parse_chord(chord)?),
            Action::Scroll { at, dx, dy } => courier.scroll(*at, *dx, *dy),
        }?;
        let revealed = delivery.revealed.clone().or(revealed);
        let mut delivery = Delivery { moved_pointer: courier.moved_pointer, revealed, ..delivery };
        // GTK 3 selects a row in scrolling to it.
        if matches!(action, Action::Select { .. }) && !delivery.sent && delivery.revealed.is_some() {
            (delivery.sent, delivery.method) = (true, "scroll into view");
            delivery.expectation = Some(Expectation::Met(Evidence::State));
        }
        Ok(delivery)
    }

    /// Gives the keyboard to the subject's window. Some toolkits only then say which element has focus.
    pub fn activate(&self, look: &Look, subject: Subject, forced: Option<Route>) -> Result<()> {
        let mut courier = Courier::new(self, look, subject, forced);
        let route = courier.route_for(&Input::Text(""))?;
        courier.take_turn()?;
        courier.take_keyboard(route)
    }

    pub fn parse_chord(&self, text: &str) -> Result<Chord> {
        Chord::parse(text, self.backend.command_modifier())
    }
}

impl<'a> Courier<'a> {
    fn new(desktop: &'a Desktop, look: &'a Look, subject: Subject, forced: Option<Route>) -> Self {
        let judged = subject.element().map_or(States::empty(), |element| element.states);
        Self {
            desktop,
            look,
            subject,
            judged,
            forced,
            moved_pointer: false,
            judged_point: None,
            has_begun: Cell::new(false),
            input_lock: None,
        }
    }

    fn require_uncovered_in_window(&self) -> Result<()> {
        let Some(element) = self.subject.element() else { return Ok(()) };
        if self.wait_until(|| Ok(!self.desktop.backend.is_covered(element.handle(), self.deadline())?))? {
            return Ok(());
        }
        let message = format!(
            "{element} is under something else in the window, such as a banner. Deal with that first."
        );
        Err(Error::new(Code::ElementObscured, message))
    }

    fn deadline(&self) -> Deadline {
        self.look.deadline()
    }

    /// Asks the app directly, as a step towards an action, whichever route the action itself takes.
    fn prepare(&self, element: &Element, request: &Semantic) -> Result<bool> {
        let performed = self.desktop.backend.perform(element.handle(), request, true, self.deadline())?;
        Ok(performed != Performed::NotOffered)
    }

    /// Delivers by the semantic route, or returns `None` having done nothing.
    fn try_semantic(&self, request: &Semantic, instead: &Input) -> Result<Option<Delivery>> {
        let Some(element) =
            self.subject.element().filter(|_| self.forced.is_none_or(|r| r == Route::AxSemantic))
        else {
            return Ok(None);
        };
        let only_route = self.route_for(instead).is_err();
        let performed =
            self.desktop.backend.perform(element.handle(), request, only_route, self.deadline())?;
        self.has_begun.set(self.has_begun.get() || performed != Performed::NotOffered);
        Ok(Delivery::of(performed, element.inner.exposed.map(|exposed| exposed.center())))
    }

    fn wait_until(&self, condition: impl FnMut() -> Result<bool>) -> Result<bool> {
        self.desktop.backend.activity().until(self.look.target.pid, REACTION, condition)
    }
}
