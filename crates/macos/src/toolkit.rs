//! Tells from an app's bundle what it is built with, which decides how it can be driven.

use std::fs;
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Toolkit {
    /// Takes keys posted to its pid, and text set through AX.
    AppKit,
    Electron,
    Chromium,
    /// Catalyst, Qt, Java, Gecko, or a program with no bundle.
    Other,
}

impl Toolkit {
    pub fn of(executable: &Path) -> Self {
        let Some(contents) = executable.ancestors().nth(2).filter(|folder| folder.ends_with("Contents"))
        else {
            return Self::Other;
        };
        let entries = fs::read_dir(contents.join("Frameworks")).into_iter().flatten().flatten();
        let frameworks: Vec<_> =
            entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        let has = |ending| frameworks.iter().any(|name| name.ends_with(ending));
        if has("Electron Framework.framework") {
            Self::Electron
        } else if has(" Framework.framework") {
            // Google Chrome Framework, Microsoft Edge Framework, Chromium Embedded Framework.
            Self::Chromium
        } else if has("QtCore.framework") || contents.join("MacOS/XUL").exists() || is_foreign(contents) {
            Self::Other
        } else {
            Self::AppKit
        }
    }
}

/// A script's interpreter may load any toolkit, so Python counts too.
fn is_foreign(contents: &Path) -> bool {
    const MARKS: [&str; 5] = ["UIDeviceFamily", "JVMOptions", "JVMVersion", "net.java.", "org.python."];
    // Both forms of a property list, XML and binary, keep ASCII strings as they are.
    let info = fs::read(contents.join("Info.plist")).unwrap_or_default();
    let info = String::from_utf8_lossy(&info);
    MARKS.iter().any(|mark| info.contains(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn toolkit_with(file: &str, content: &[u8]) -> Toolkit {
        let folder = tempfile::tempdir().unwrap();
        let contents = folder.path().join("Some.app/Contents");
        fs::create_dir_all(contents.join(file).parent().unwrap()).unwrap();
        fs::write(contents.join(file), content).unwrap();
        Toolkit::of(&contents.join("MacOS/Some"))
    }

    #[test]
    fn a_bundle_shows_its_toolkit() {
        assert_eq!(toolkit_with("Frameworks/Sparkle.framework", b""), Toolkit::AppKit);
        assert_eq!(toolkit_with("Frameworks/Electron Framework.framework", b""), Toolkit::Electron);
        assert_eq!(toolkit_with("Frameworks/Google Chrome Framework.framework", b""), Toolkit::Chromium);
        assert_eq!(toolkit_with("Frameworks/QtCore.framework", b""), Toolkit::Other);
        assert_eq!(toolkit_with("Info.plist", b"bplist00\xdf\x10^UIDeviceFamily\xa1"), Toolkit::Other);
        assert_eq!(Toolkit::of(Path::new("/usr/local/bin/viewer")), Toolkit::Other);
    }
}
