//! Pictures of a window or of the screen, from the system's `screencapture`.
//!
//! The CoreGraphics calls are gone from newer SDKs, and ScreenCaptureKit can abort a process with no bundle.

use std::io::{self, Cursor, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use computer_use_core::{Code, Error, Image, Rect, Result, Window};
use png::Transformations;

use crate::MacBackend;
use crate::permissions::Permission;

const TIMEOUT: Duration = Duration::from_secs(10);

fn failed(why: impl std::fmt::Display) -> Error {
    Error::new(
        Code::ActionFailed,
        format!("The picture could not be taken: {why}. Try again, or run `doctor`."),
    )
}

impl MacBackend {
    pub(crate) fn picture(&self, window: &Window) -> Result<Image> {
        // Without the permission the picture would be of the wallpaper.
        Permission::ScreenRecording.require(&*self.system)?;
        let screen = self.on_screen()?;
        let Some(own) = screen.of(window.pid).find(|drawn| drawn.id == window.id).map(|drawn| drawn.bounds)
        else {
            let message = "The window is closed, minimized or on another Space. Bring it into view first.";
            return Err(Error::new(Code::TargetNotFound, message));
        };
        let image = shoot(|file| self.system.capture_command(window.id, file))?;
        // Sheets and popovers are captured with their window, and may reach outside it.
        let others =
            screen.of(window.pid).map(|drawn| drawn.bounds).filter(|&area| area.intersection(own).is_some());
        let mut areas = [own]
            .into_iter()
            .chain(others.clone().map(|area| area.union(own)))
            .chain(others.reduce(Rect::union));
        let area =
            areas.find(|&area| shows(&image, area)).ok_or_else(|| failed("it changed size meanwhile"))?;
        Ok(Image { area, ..image })
    }

    pub(crate) fn picture_of_screen(&self, area: Rect) -> Result<Image> {
        Permission::ScreenRecording.require(&*self.system)?;
        let image = shoot(|file| self.system.capture_area_command(area, file))?;
        // Blanking would miss its mark in a picture of any other area.
        shows(&image, area).then_some(Image { area, ..image }).ok_or_else(|| failed("it has the wrong size"))
    }
}

fn shoot(command: impl FnOnce(&Path) -> Command) -> Result<Image> {
    let folder = tempfile::tempdir().map_err(failed)?;
    let file = folder.path().join("picture.png");
    run(command(&file), TIMEOUT)?;
    decode(&fs::read(file).map_err(failed)?).map_err(failed)
}

/// A display draws a whole number of pixels for each point, even in a scaled mode.
fn shows(image: &Image, area: Rect) -> bool {
    let fits = |pixels: u32, points: i32, scale: u32| pixels.abs_diff(points.unsigned_abs() * scale) <= scale;
    (1..=3).any(|scale| fits(image.width, area.width, scale) && fits(image.height, area.height, scale))
}

fn run(mut command: Command, timeout: Duration) -> Result<()> {
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    let (mut errors, (sender, ended)) = (child.stderr.take().expect("it was piped"), mpsc::channel());
    thread::spawn(move || {
        let mut complaint = String::new();
        _ = errors.read_to_string(&mut complaint);
        sender.send(complaint)
    });
    let complaint = ended.recv_timeout(timeout).inspect_err(|_| _ = child.kill());
    let status = child.wait().map_err(failed)?;
    match complaint {
        Err(_) => {
            Err(Error::new(Code::Timeout, "screencapture did not finish. Answer any prompt that it opened."))
        }
        Ok(complaint) if !status.success() => {
            Err(failed(format!("screencapture says {:?}", complaint.trim())))
        }
        Ok(_) => Ok(()),
    }
}

fn decode(png: &[u8]) -> io::Result<Image> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().ok_or(io::ErrorKind::OutOfMemory)?];
    let frame = reader.next_frame(&mut pixels)?;
    // A window's round corners are transparent.
    let on_white = |pixel: &[u8]| {
        let (&alpha, color) = pixel.split_last().expect("the decoder adds alpha");
        [0, 1, 2].map(|at| 255 - (u16::from(255 - color[at % color.len()]) * u16::from(alpha) / 255) as u8)
    };
    let rgb =
        pixels[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).flat_map(on_white).collect();
    Ok(Image { width: frame.width, height: frame.height, rgb, area: Rect::default() })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn a_tool_that_never_ends_is_stopped() {
        let error = run(shell("exec sleep 600"), Duration::from_millis(50)).unwrap_err();
        assert_eq!(error.code, Code::Timeout);
    }

    #[test]
    fn a_tool_that_fails_is_quoted() {
        let error = run(shell("echo could not create image >&2; exit 1"), TIMEOUT).unwrap_err();
        assert!(error.message.contains("\"could not create image\""), "{error}");
    }
}
