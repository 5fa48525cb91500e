//! Commands by which a test makes an app change by itself, and reads what happened to it.

use computer_use_core::{Code, Error, Pid, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Scene, Spec, Widget, World};

#[derive(Deserialize)]
struct Launch {
    name: String,
    scene: Scene,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Command {
    Launch(Launch),
    Set {
        id: String,
        label: Option<String>,
        text: Option<String>,
        checked: Option<bool>,
        enabled: Option<bool>,
        visible: Option<bool>,
    },
    Remove {
        id: String,
    },
    Add {
        widget: Spec,
    },
    SetRow {
        id: String,
        row: usize,
        text: String,
    },
    ScrollTo {
        id: String,
        row: usize,
    },
    Focus {
        id: String,
    },
    Open {
        scene: Scene,
    },
    Freeze,
    Thaw,
    Quit,
    Journal,
}

fn invalid(why: impl ToString) -> Error {
    Error::new(Code::InvalidActionInput, why.to_string())
}

impl World {
    /// The desktop that `--fake` starts with.
    pub fn standard() -> Self {
        let apps: Vec<Launch> =
            serde_json::from_str(include_str!("desktop.json")).expect("the bundled scene is valid");
        let mut world = Self::default();
        for app in apps {
            world.launch(&app.name, &app.scene);
        }
        world
    }

    /// Applies one JSON command to the app `pid`, and returns its answer.
    pub fn script(&mut self, pid: Pid, command: &str) -> Result<Value> {
        self.advance();
        let main =
            self.windows.iter().find(|window| window.pid == pid && window.owner.is_none()).map(|w| w.id);
        let main = || main.ok_or_else(|| Error::exited(pid));
        let uid = |world: &Self, id: &str| {
            world.named(pid, id).ok_or_else(|| invalid(format!("No widget {id:?}.")))
        };
        match serde_json::from_str(command).map_err(invalid)? {
            Command::Launch(app) => return Ok(json!(self.launch(&app.name, &app.scene))),
            Command::Journal => return Ok(json!(self.apps.get(&pid).map(|app| &app.journal))),
            Command::Set { id, label, text, checked, enabled, visible } => {
                self.widgets.entry(uid(self, &id)?).and_modify(
                    |Widget { spec, selection, visible: shown, .. }| {
                        if let Some(text) = text {
                            *selection = text.chars().count()..text.chars().count();
                            spec.text = text;
                        }
                        spec.label = label.unwrap_or_else(|| spec.label.clone());
                        spec.checked = checked.unwrap_or(spec.checked);
                        spec.enabled = enabled.or(spec.enabled);
                        *shown = visible.unwrap_or(*shown);
                    },
                );
            }
            Command::Remove { id } => {
                let doomed = uid(self, &id)?;
                self.widgets.retain(|&uid, widget| uid != doomed && widget.parent != Some(doomed));
                let siblings = self.widgets.values_mut().map(|widget| &mut widget.children);
                siblings
                    .chain(self.windows.iter_mut().map(|w| &mut w.widgets))
                    .for_each(|list| list.retain(|&uid| uid != doomed));
            }
            Command::Add { widget } => {
                let added = self.build(&widget, main()?, None);
                self.window_mut(main()?).into_iter().for_each(|window| window.widgets.push(added));
            }
            Command::SetRow { id, row, text } => {
                self.widgets
                    .entry(uid(self, &id)?)
                    .and_modify(|list| drop(list.renamed_rows.insert(row.saturating_sub(1), text)));
            }
            Command::ScrollTo { id, row } => _ = self.place_rows(uid(self, &id)?, row.saturating_sub(1)),
            Command::Focus { id } => self.focus(uid(self, &id)?),
            Command::Open { scene } => self.open_dialog(main()?, &scene),
            Command::Freeze => _ = self.apps.entry(pid).and_modify(|app| app.frozen = true),
            Command::Thaw => _ = self.apps.entry(pid).and_modify(|app| app.frozen = false),
            Command::Quit => self.quit(pid),
        }
        Ok(Value::Null)
    }
}
