//! Keeps known secrets out of all that is read from the screen.

use parking_lot::RwLock;

use crate::{Desktop, Element, Window};

const MASK: &str = "••••";
/// A field may have cut a secret short. Fewer characters than this are too common to mask.
const SHORTEST_PART: usize = 4;
const MAX_SECRETS: usize = 1_000;

#[derive(PartialEq)]
struct Secret {
    text: String,
    /// A password may be a word that labels use too, and masking those would make them unusable.
    in_names: bool,
}

/// Longest first, so that a secret that holds another is masked whole.
#[derive(Default)]
pub(crate) struct Secrets(RwLock<Vec<Secret>>);

impl Desktop {
    /// From now on `text` is masked in values and, if `in_names`, in names and titles too.
    pub fn keep_secret(&self, text: &str, in_names: bool) {
        let lines = text.lines().map(str::trim).filter(|line| line.chars().count() >= SHORTEST_PART);
        for text in std::iter::once(text).chain(lines).filter(|text| !text.trim().is_empty()) {
            let secret = Secret { text: text.to_owned(), in_names };
            if self.secrets.0.read().contains(&secret) {
                continue;
            }
            let mut known = self.secrets.0.write();
            if known.len() >= MAX_SECRETS && !in_names {
                continue;
            }
            let place = known.partition_point(|other| other.text.len() >= text.len());
            known.insert(place, secret);
            self.cache.clear();
        }
    }

    /// `text` without any secret, or the start of one at its end.
    pub fn masked(&self, mut text: String) -> String {
        mask(&self.secrets.0.read(), &mut text, true);
        text
    }
}

impl Secrets {
    pub fn are_in(&self, text: &str) -> bool {
        self.0.read().iter().any(|secret| secret.in_names && text.contains(&secret.text))
    }

    pub fn mask_elements(&self, elements: &mut [Element]) {
        let known = self.0.read();
        for element in elements.iter_mut().take_while(|_| !known.is_empty()) {
            let was_masked = mask(&known, &mut element.name, false) | mask(&known, &mut element.value, true);
            element.inner.shows_secret |= was_masked && element.inner.parent.is_some();
        }
    }

    pub fn masked_windows(&self, mut windows: Vec<Window>) -> Vec<Window> {
        let known = self.0.read();
        windows.iter_mut().for_each(|window| _ = mask(&known, &mut window.title, false));
        windows
    }
}

/// Says whether there was anything to mask.
fn mask(known: &[Secret], text: &mut String, is_value: bool) -> bool {
    let mut found = false;
    for secret in known.iter().filter(|secret| is_value || secret.in_names) {
        if text.contains(&secret.text) {
            *text = text.replace(&secret.text, MASK);
            found = true;
        }
    }
    for secret in known.iter().filter(|_| is_value) {
        let starts = secret.text.char_indices().skip(SHORTEST_PART).map(|(end, _)| &secret.text[..end]);
        if let Some(start) =
            starts.take_while(|start| start.len() <= text.len()).filter(|s| text.ends_with(s)).last()
        {
            text.replace_range(text.len() - start.len().., MASK);
            found = true;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(text: &str, is_value: bool) -> String {
        let known = [("hunter-鸭-22", true), ("Password", false)]
            .map(|(text, in_names)| Secret { text: text.to_owned(), in_names });
        let mut text = text.to_owned();
        mask(&known, &mut text, is_value);
        text
    }

    #[test]
    fn a_secret_is_masked_whole_or_cut_short() {
        assert_eq!(masked("a hunter-鸭-22 b hunter-鸭-22", false), "a •••• b ••••");
        assert_eq!(masked("code: hunter-鸭", true), "code: ••••");
        assert_eq!(masked("a hunter in the hun", true), "a hunter in the hun");
    }

    #[test]
    fn a_password_that_is_a_label_too_is_masked_only_in_values() {
        assert_eq!([masked("Password", false), masked("Password", true)], ["Password", MASK]);
    }
}
