use computer_use_windows::system::{Clipboard, format};

use crate::{Simulator, State};

pub(crate) struct Open<'a>(pub &'a Simulator);

impl State {
    fn clipboard_data(&self, format: u32) -> Option<Vec<u8>> {
        self.clipboard.iter().find(|&&(id, _)| id == format)?.1.clone()
    }

    /// As an app would paste it.
    pub(crate) fn clipboard_text(&self) -> Option<String> {
        let bytes = self.clipboard_data(format::TEXT)?;
        let units: Vec<_> =
            bytes.chunks_exact(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect();
        Some(String::from_utf16(units.strip_suffix(&[0])?).ok()?.replace("\r\n", "\n"))
    }
}

impl Clipboard for Open<'_> {
    fn formats(&self) -> Vec<u32> {
        self.0.state().clipboard.iter().map(|&(id, _)| id).collect()
    }

    fn get(&self, format: u32) -> Option<Vec<u8>> {
        self.0.state().clipboard_data(format)
    }

    fn clear(&mut self) -> bool {
        self.0.state().clipboard.clear();
        self.0.state().clipboard_changes += 1;
        true
    }

    fn set(&mut self, format: u32, data: &[u8]) -> bool {
        self.0.state().clipboard.push((format, Some(data.to_vec())));
        true
    }
}
