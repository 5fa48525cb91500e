//! Semantic actions.

use std::cell::Cell;
use std::time::Duration;

use computer_use_core::{Code, Deadline, Delivered, Performed, Result, Role, Semantic};
use zbus::Variant;

use crate::atspi::{Coordinates, NativeStates, Toolkit};
use crate::dbus::{Address, Pipeline, join_all};
use crate::roles::native;
use crate::tree::{Object, Part};
use crate::{roles, text};

/// The action names that mean one click, best first. "activate" is missing: on a row it is two.
const CLICKS: [&str; 11] = [
    "click",
    "press",
    "toggle",
    "check",
    "uncheck",
    "jump",
    "select",
    "open",
    "showmenu",
    "clickancestor",
    "dodefault",
];
const MAX_ACTIONS: i32 = 4;
const SCROLL_ANYWHERE: u32 = 6;
/// Qt answers an action only when it is over, which for one that opens a modal dialog is much later.
const QT_ANSWERS_WITHIN: Duration = Duration::from_millis(100);

struct Performer<'a> {
    object: &'a Object,
    pipeline: Pipeline,
    address: Address,
    role: Role,
    states: NativeStates,
    insist: bool,
    /// The method of the request that may have changed something.
    sent: Cell<Option<&'static str>>,
}

pub(crate) fn perform(
    object: &Object,
    request: &Semantic,
    insist: bool,
    deadline: Deadline,
) -> Result<Performed> {
    // A run of text has only the address of the element around it.
    if matches!(object.part, Part::Run(..)) && *request != Semantic::Reveal {
        return Ok(Performed::NotOffered);
    }
    let pipeline = object.peer.pipeline(deadline);
    let found = pipeline.run(async {
        let address = object.locate(&pipeline).await?;
        let (role, states) = (pipeline.ask(&address, "Accessible.GetRole", &()), pipeline.states(&address));
        Some((roles::role(role.await?, &object.context), states.await?, address))
    })?;
    let Some((role, states, address)) = found else { return Ok(Performed::NotOffered) };
    let mut performer = Performer { object, pipeline, address, role, states, insist, sent: Cell::new(None) };
    let outcome = match request {
        Semantic::Press => performer.press(),
        _ => performer.pipeline.run(performer.other(request)),
    };
    let shown_pressed_for = match object.peer.toolkit {
        Toolkit::Gtk4 => Duration::from_millis(250),
        Toolkit::Qt => Duration::from_millis(100),
        Toolkit::Atk | Toolkit::Chromium | Toolkit::Gecko | Toolkit::Java => Duration::ZERO,
    };
    match (outcome, performer.sent.get()) {
        (Ok(Some(true)), Some(method)) if *request == Semantic::Press => {
            Ok(Performed::Scheduled(method, shown_pressed_for))
        }
        (Ok(Some(true)), Some(method)) => Ok(Performed::Done(method)),
        (Ok(_), _) => Ok(Performed::NotOffered),
        (Err(error), Some(method)) if matches!(error.code, Code::AppUnresponsive | Code::AppExited) => {
            Ok(Performed::Unanswered(method))
        }
        (Err(error), Some(_)) => Err(error.delivered(Delivered::Unknown)),
        (Err(error), None) => Err(error),
    }
}

impl Performer<'_> {
    fn toolkit(&self) -> Toolkit {
        self.object.peer.toolkit
    }

    async fn request(
        &self,
        to: &Address,
        method: &'static str,
        argument: Option<Variant<'_>>,
    ) -> Option<bool> {
        self.sent.set(Some(method));
        self.pipeline.change(to, method, argument).await
    }

    fn press(&mut self) -> Result<Option<bool>> {
        let Some(index) = self.pipeline.run(self.click_action())? else {
            return self.pipeline.run(self.select());
        };
        if self.toolkit() == Toolkit::Qt {
            self.pipeline.deadline = Deadline::after(QT_ANSWERS_WITHIN);
        }
        // A toolkit that says no may have acted all the same, so any answer counts as delivery.
        Ok(self
            .pipeline
            .run(self.request(&self.address, "Action.DoAction", Some(index.into())))?
            .map(|_| true))
    }

    async fn click_action(&self) -> Option<i32> {
        let faithful = match self.toolkit() {
            // Qt's other actions skip the `clicked` signal or leave a menu open, unlike a real click.
            Toolkit::Qt => matches!(self.role, Role::Button | Role::Checkbox | Role::Radio | Role::Tab),
            // For half a second after a scroll, Chromium still reports where things were before it.
            Toolkit::Chromium if self.object.context.in_web => !matches!(
                self.role,
                Role::Canvas | Role::Textbox | Role::SpinButton | Role::Slider | Role::Document
            ),
            // Swing leaves the menu open, and the focus in a field that commits its value only on losing it.
            Toolkit::Java => false,
            // Over the shared bus, a dialog that the action opens would hang the app.
            Toolkit::Atk if !self.pipeline.is_direct(&self.address) => false,
            _ => self.role.is_pressable(),
        };
        if !faithful && (!self.insist || self.role.is_item()) {
            return None;
        }
        let count = self.pipeline.get::<i32>(&self.address, "Action.NActions").await?.min(MAX_ACTIONS);
        let names = join_all(
            (0..count).map(|index| self.pipeline.ask::<String, _>(&self.address, "Action.GetName", &index)),
        )
        .await;
        let accepted = if self.toolkit() == Toolkit::Qt && !self.insist { &["press"][..] } else { &CLICKS };
        let position = |wanted: &&str| {
            names.iter().position(|name| name.as_ref().is_some_and(|n| n.eq_ignore_ascii_case(wanted)))
        };
        accepted.iter().find_map(position).map(|index| index as i32)
    }

    /// A click on something that has no action of its own.
    async fn select(&self) -> Option<bool> {
        match (self.role, self.object.part) {
            (Role::Tab, _) => self.select_in_parent().await,
            _ if !self.insist => None,
            (Role::Textbox | Role::SpinButton, _) => self.focus().await,
            (_, Part::Row(row) | Part::Cell(row, _)) if self.toolkit() == Toolkit::Qt => {
                self.request(&self.object.address, "Table.AddRowSelection", Some(row.into())).await
            }
            (_, Part::Row(_) | Part::Cell(..)) => self.focus().await,
            (role, _) if role.is_item() => self.select_in_parent().await,
            _ => None,
        }
    }

    /// An option of a combo box that is closed.
    async fn pick(&self) -> Option<bool> {
        let pipeline = &self.pipeline;
        match self.toolkit() {
            Toolkit::Chromium => {
                let index = self.click_action().await?;
                self.request(&self.address, "Action.DoAction", Some(index.into())).await
            }
            // GTK 3 keeps the options in a menu, and the choice in the combo box above that.
            Toolkit::Atk if pipeline.is_direct(&self.address) && !self.object.context.in_web => {
                let index: i32 = pipeline.ask(&self.address, "Accessible.GetIndexInParent", &()).await?;
                let combobox = pipeline.parent(&pipeline.parent(&self.address).await?).await?;
                let role: u32 = pipeline.ask(&combobox, "Accessible.GetRole", &()).await?;
                let is_flat = role == roles::native::COMBO_BOX && self.role.is_menu_item();
                is_flat.then_some(())?;
                self.request(&combobox, "Selection.SelectChild", Some(index.into())).await
            }
            _ => None,
        }
    }

    async fn select_in_parent(&self) -> Option<bool> {
        let index = self.pipeline.ask::<i32, _>(&self.address, "Accessible.GetIndexInParent", &());
        self.request(
            &self.pipeline.parent(&self.address).await?,
            "Selection.SelectChild",
            Some(index.await?.into()),
        )
        .await
    }

    async fn focus(&self) -> Option<bool> {
        self.request(&self.address, "Component.GrabFocus", None).await
    }

    /// Several quick notches of the wheel send a GTK 4 list any distance, even the wrong way.
    async fn move_bar(&self, notches: i32) -> Option<bool> {
        let pipeline = &self.pipeline;
        if pipeline.ask(&self.address, "Accessible.GetRole", &()).await != Some(native::SCROLL_PANE) {
            return None;
        }
        // The vertical bar comes last. In GTK 4.8 its value is kept by the one widget inside it.
        let bar = pipeline.children(&self.address).await.pop()?;
        if pipeline.ask(&bar, "Accessible.GetRole", &()).await != Some(native::SCROLL_BAR) {
            return None;
        }
        let view = pipeline.extents(&self.address, Coordinates::Window).await?;
        for range in [bar.clone()].into_iter().chain(pipeline.children(&bar).await) {
            if let Some(value) = pipeline.get::<f64>(&range, "Value.CurrentValue").await {
                // The size that GTK gives a notch.
                let value = (value + f64::from(notches) * f64::from(view.height).powf(2.0 / 3.0)).max(0.0);
                self.sent.set(Some("Value.CurrentValue"));
                return pipeline.set(&range, "Value.CurrentValue", value.round().into()).await;
            }
        }
        None
    }

    async fn other(&self, request: &Semantic<'_>) -> Option<bool> {
        let (peer, pipeline, address) = (&*self.object.peer, &self.pipeline, &self.address);
        match request {
            Semantic::Press => None,
            Semantic::Select => self.pick().await,
            Semantic::Focus => self.focus().await,
            // GTK 3 scrolls to a row only to give it the focus.
            Semantic::Reveal if self.toolkit() == Toolkit::Atk && self.object.part != Part::Whole => {
                self.focus().await
            }
            Semantic::Reveal => {
                self.request(address, "Component.ScrollTo", Some(SCROLL_ANYWHERE.into())).await
            }
            Semantic::ScrollDown(notches) if self.toolkit() == Toolkit::Gtk4 => self.move_bar(*notches).await,
            Semantic::ScrollDown(_) => None,
            Semantic::PlaceCaret(at) => {
                self.sent.set(Some("Text.SetCaretOffset"));
                text::place_caret(peer, pipeline, address, *at).await
            }
            Semantic::Edit { old, range, text } => {
                // Editing a Qt line edit this way clears its undo history and skips `textEdited`.
                let faithful =
                    self.toolkit() != Toolkit::Qt || self.states.contains(NativeStates::MULTI_LINE);
                // A browser would change the field without telling the page, and Gecko's own fields ignore it.
                if (self.object.context.in_web || self.toolkit() == Toolkit::Gecko) && !self.insist
                    // Java's wrapper breaks emoji.
                    || matches!(self.toolkit(), Toolkit::Chromium | Toolkit::Java)
                    || !faithful && !self.insist
                {
                    return None;
                }
                self.sent.set(Some("EditableText.InsertText"));
                text::edit(peer, pipeline, address, old, range, text).await?;
                self.commit_number().await;
                Some(true)
            }
        }
    }

    /// GTK takes a spin button's text for its value only as the focus leaves, and this route gives it no focus.
    async fn commit_number(&self) -> Option<bool> {
        let (peer, pipeline, address) = (&*self.object.peer, &self.pipeline, &self.address);
        (self.role == Role::SpinButton && peer.toolkit != Toolkit::Qt).then_some(())?;
        let number: f64 = text::state(peer, pipeline, address).await?.text.trim().parse().ok()?;
        pipeline.set(address, "Value.CurrentValue", number.into()).await
    }
}
