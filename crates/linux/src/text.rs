//! Reading and editing the text of a field.

use std::ops::Range;

use computer_use_core::TextState;
use computer_use_core::limits::MAX_TEXT;

use crate::atspi::{NativeStates, Peer, Toolkit};
use crate::dbus::{Address, Pipeline, join_all};
use crate::roles::native;

/// Stands in a text for a child element.
pub(crate) const EMBEDDED_OBJECT: char = '\u{fffc}';
const BULLETS: [char; 6] = ['•', '●', '*', '∙', '✱', '✺'];
const LINE_GRANULARITY: u32 = 3;
const PIECE: i32 = 64;

/// Whether text as it is drawn is a row of one kind of bullet.
pub(crate) fn is_masked(text: &str) -> bool {
    BULLETS.iter().any(|&bullet| !text.is_empty() && text.chars().all(|character| character == bullet))
}

/// Gecko puts U+FEFF after each character that takes two UTF-16 units, to keep its offsets right.
pub(crate) fn without_padding(mut text: String) -> String {
    let mut last = ' ';
    text.retain(|character| {
        std::mem::replace(&mut last, character).len_utf16() == 1 || character != '\u{feff}'
    });
    text
}

/// The first `limit` characters, and the whole length if there are more.
pub(crate) async fn value(
    peer: &Peer,
    pipeline: &Pipeline,
    field: &Address,
    states: NativeStates,
    limit: usize,
) -> Option<(String, Option<usize>)> {
    // Toolkits disagree on offsets past the end, and on whether -1 means the end.
    let length = usize::try_from(pipeline.get::<i32>(field, "Text.CharacterCount").await?).ok()?;
    if length == 0 {
        return Some((String::new(), None));
    }
    // GTK 4 gives away a hidden entry's real text, so what it draws is looked at first.
    if peer.toolkit == Toolkit::Gtk4 && !states.contains(NativeStates::MULTI_LINE) {
        let (drawn, _, _): (String, i32, i32) =
            pipeline.ask(field, "Text.GetStringAtOffset", &(0, LINE_GRANULARITY)).await?;
        if drawn.is_empty() || is_masked(&drawn) {
            return Some(("•".repeat(length.min(MAX_TEXT)), None));
        }
    }
    let mut text: String = pipeline.ask(field, "Text.GetText", &(0, length.min(limit) as i32)).await?;
    if peer.toolkit == Toolkit::Java && text.is_empty() {
        text = in_pieces(pipeline, field, length.min(limit) as i32).await?;
    }
    // Chromium keeps an empty last line open with a line break that is not part of the value.
    if peer.toolkit == Toolkit::Chromium && length <= limit && text.ends_with("\n\n") {
        text.pop();
    }
    if peer.toolkit == Toolkit::Gecko {
        text = without_padding(text);
    }
    Some((text, (length > limit).then_some(length)))
}

/// Java's wrapper gives nothing for a stretch of text with an emoji in it, but gives each UTF-16 unit alone.
async fn in_pieces(pipeline: &Pipeline, field: &Address, length: i32) -> Option<String> {
    let piece = async |start: i32| {
        let end = length.min(start + PIECE);
        let text: String = pipeline.ask(field, "Text.GetText", &(start, end)).await?;
        if !text.is_empty() {
            return Some(text.encode_utf16().collect::<Vec<_>>());
        }
        let units = (start..end).map(|at| pipeline.ask::<i32, _>(field, "Text.GetCharacterAtOffset", &at));
        join_all(units).await.into_iter().map(|unit| u16::try_from(unit?).ok()).collect()
    };
    let pieces: Option<Vec<_>> =
        join_all((0..length).step_by(PIECE as usize).map(&piece)).await.into_iter().collect();
    Some(String::from_utf16_lossy(&pieces?.concat()))
}

pub(crate) async fn state(peer: &Peer, pipeline: &Pipeline, field: &Address) -> Option<TextState> {
    let (role, states) = (pipeline.ask::<u32, _>(field, "Accessible.GetRole", &()), pipeline.states(field));
    let (length, caret) =
        (pipeline.get::<i32>(field, "Text.CharacterCount"), pipeline.get::<i32>(field, "Text.CaretOffset"));
    let selections = pipeline.ask::<i32, _>(field, "Text.GetNSelections", &());
    let length = length.await?.max(0);
    let (role, states) = (role.await?, states.await?);
    let text = match role {
        // A part of a date takes keys, and never has text to show for them.
        native::SPIN_BUTTON if length == 0 && !states.contains(NativeStates::EDITABLE) => return None,
        native::PASSWORD_TEXT => "•".repeat(MAX_TEXT.min(length as usize)),
        _ => value(peer, pipeline, field, states, usize::MAX).await?.0,
    };
    // Rich text has offsets of its own that a flat string cannot follow.
    if text.contains(EMBEDDED_OBJECT) {
        return None;
    }
    let caret = caret.await.filter(|&caret| caret >= 0).unwrap_or(length);
    let selected = match selections.await {
        Some(1..) => pipeline.ask::<(i32, i32), _>(field, "Text.GetSelection", &0).await,
        _ => None,
    };
    let (from, to) = selected.filter(|(from, to)| from != to).unwrap_or((caret, caret));
    let units = Units::of(peer, &text, length);
    let selection = units.characters(&text, from.min(to))..units.characters(&text, from.max(to));
    Some(TextState { text, selection })
}

/// `None` if the field cannot be edited this way, and is untouched.
pub(crate) async fn edit(
    peer: &Peer,
    pipeline: &Pipeline,
    field: &Address,
    old: &str,
    range: &Range<usize>,
    text: &str,
) -> Option<()> {
    let units = Units::of(peer, old, pipeline.get(field, "Text.CharacterCount").await?);
    let (start, end) = (units.offset(old, range.start), units.offset(old, range.end));
    let inserted = units.offset(text, usize::MAX);
    if start < end {
        pipeline.change(field, "EditableText.DeleteText", [start.into(), end.into()]).await?;
    }
    // GTK counts this length in bytes, Qt in UTF-16 units.
    let length = if peer.toolkit == Toolkit::Qt { inserted } else { text.len() as i32 };
    let insertion =
        pipeline.change(field, "EditableText.InsertText", [start.into(), text.into(), length.into()]).await;
    if insertion.is_some() {
        // A field may take less than it was given, and Qt ignores a caret past the end.
        let length = pipeline.get::<i32>(field, "Text.CharacterCount").await.unwrap_or(i32::MAX);
        pipeline.ask::<bool, _>(field, "Text.SetCaretOffset", &length.min(start + inserted)).await;
    }
    (insertion.is_some() || start < end).then_some(())
}

pub(crate) async fn place_caret(
    peer: &Peer,
    pipeline: &Pipeline,
    field: &Address,
    at: usize,
) -> Option<bool> {
    let text = state(peer, pipeline, field).await?.text;
    let units = Units::of(peer, &text, pipeline.get(field, "Text.CharacterCount").await?);
    pipeline.ask(field, "Text.SetCaretOffset", &units.offset(&text, at)).await
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Units {
    Characters,
    Utf16,
}

impl Units {
    /// LibreOffice counts like Qt while it looks like GTK, and only its counts give it away.
    fn of(peer: &Peer, text: &str, reported_length: i32) -> Self {
        let counts_more = peer.toolkit == Toolkit::Atk && reported_length as usize > text.chars().count();
        if matches!(peer.toolkit, Toolkit::Qt | Toolkit::Gecko | Toolkit::Java) || counts_more {
            Self::Utf16
        } else {
            Self::Characters
        }
    }

    fn width(self, character: char) -> i32 {
        if self == Self::Utf16 { character.len_utf16() as i32 } else { 1 }
    }

    fn offset(self, text: &str, characters: usize) -> i32 {
        text.chars().take(characters).map(|character| self.width(character)).sum()
    }

    fn characters(self, text: &str, offset: i32) -> usize {
        let mut passed = 0;
        text.chars()
            .take_while(|&character| {
                passed += self.width(character);
                passed <= offset
            })
            .count()
    }
}
