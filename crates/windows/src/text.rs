//! The text of a field. Windows ends a line in three ways, and each provider counts characters its own way.

use std::ops::Range;

use computer_use_core::{Performed, Result, TextState};

use crate::system::{Cached, Request, control, property};
use crate::uia::Uia;

const CARET_ATTEMPTS: usize = 6;
const LONGEST_PASSWORD: usize = 1_000_000;

fn with_plain_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn value(uia: Uia, read: &Cached) -> Result<Option<String>> {
    if read.is_password() || !read.is(property::HAS_VALUE) {
        return Ok(None);
    }
    let read = uia.ask(&read.element, |system, element| system.refresh(element, &[property::VALUE]))?;
    // One that was not given is not an empty one, which an edit would overwrite.
    Ok(read.and_then(|read| read.given_text(property::VALUE).map(str::to_owned)))
}

pub(crate) fn whole(uia: Uia, read: &Cached) -> Result<Option<String>> {
    // The value of a long document is cut short.
    let by_range =
        read.is(property::HAS_TEXT) && (!read.is(property::HAS_VALUE) || read.control() == control::DOCUMENT);
    let text = match () {
        () if read.is_password() => None,
        () if by_range => uia.ask(&read.element, |system, element| system.text(element))?,
        () => value(uia, read)?,
    };
    // A rich edit control ends with a paragraph mark that is not part of its text.
    let is_rich = read.text(property::CLASS_NAME).to_ascii_lowercase().contains("richedit");
    Ok(text.map(|text| with_plain_newlines(text.strip_suffix('\r').filter(|_| is_rich).unwrap_or(&text))))
}

pub(crate) fn state(uia: Uia, read: &Cached) -> Result<Option<TextState>> {
    if read.is_password() {
        let offsets = uia.ask(&read.element, |system, element| system.text_offsets(element))?;
        let offsets = offsets.filter(|offsets| offsets[2] <= LONGEST_PASSWORD);
        return Ok(
            offsets.map(|[start, end, all]| TextState { text: "•".repeat(all), selection: start..end })
        );
    }
    let Some(text) = whole(uia, read)? else { return Ok(None) };
    let length = text.chars().count();
    let selection =
        selection(uia, read)?.map_or(length..length, |at| at.start.min(length)..at.end.min(length));
    Ok(Some(TextState { text, selection }))
}

fn selection(uia: Uia, read: &Cached) -> Result<Option<Range<usize>>> {
    if !read.is(property::HAS_TEXT) {
        return Ok(None);
    }
    let heads = uia.ask(&read.element, |system, element| system.text_to_selection(element))?.flatten();
    let ends = heads.map(|heads| heads.map(|head| with_plain_newlines(&head).chars().count()));
    Ok(ends.map(|[start, end]| start..end))
}

/// Each attempt shows how far out the last one's count was.
pub(crate) fn place_caret(uia: Uia, read: &Cached, at: usize) -> Result<Performed> {
    let (mut guess, mut tried) = (at, Vec::new());
    while !tried.contains(&guess) && tried.len() < CARET_ATTEMPTS {
        if !uia.prepare(&read.element, Request::PlaceCaret(guess))? {
            return Ok(Performed::NotOffered);
        }
        tried.push(guess);
        // Browsers move the caret later, so it is for the core to wait and read it back.
        if !read.is_password() && !read.is_web() {
            guess = selection(uia, read)?.map_or(guess, |now| (guess + at).saturating_sub(now.end));
        }
    }
    Ok(Performed::Done("TextPattern.Select"))
}

/// Sets the whole value, which skips the handlers that watch keys. It is for fields where that does no
/// harm, and for those that hide their selection, which keys might replace.
pub(crate) fn edit(uia: Uia, read: &Cached, new: String, caret: usize, insist: bool) -> Result<Performed> {
    // A document would lose its formatting.
    let is_settable = read.flag(property::IS_READ_ONLY) == Some(false)
        && read.control() != control::DOCUMENT
        && !read.text(property::CLASS_NAME).to_ascii_lowercase().contains("rich")
        && !read.is_password();
    if !is_settable || !(insist || read.framework() == "XAML" || !read.is(property::HAS_TEXT)) {
        return Ok(Performed::NotOffered);
    }
    let new =
        if matches!(read.framework(), "Win32" | "WinForm" | "WPF") { new.replace('\n', "\r\n") } else { new };
    let performed = uia.act(&read.element, Request::SetValue(new), "ValuePattern.SetValue")?;
    if matches!(performed, Performed::Done(_)) && read.is(property::HAS_TEXT) {
        // The text is in, whatever becomes of this.
        _ = place_caret(uia, read, caret);
    }
    Ok(performed)
}
