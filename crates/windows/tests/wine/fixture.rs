use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use computer_use_core::{Backend, Button, Chord, Deadline, Input, Modifiers, Point, Route, Window};
use computer_use_windows::WindowsBackend;

const PATIENCE: Duration = Duration::from_secs(30);

/// A running `fixture.c`, with the keyboard.
pub struct Fixture {
    pub backend: WindowsBackend,
    pub button: Point,
    title: &'static str,
    process: Child,
    lines: Receiver<String>,
}

impl Fixture {
    pub fn start(title: &'static str, place: i32) -> Self {
        let program = std::env::current_exe().unwrap().with_file_name("fixture.exe");
        let mut process =
            Command::new(program).args([title, &place.to_string()]).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut fixture =
            Self { backend: WindowsBackend::default(), button: Point::default(), title, process, lines };
        let told = fixture.until("button ").pop().unwrap();
        let (x, y) = told["button ".len()..].split_once(',').unwrap();
        fixture.button = Point { x: x.parse().unwrap(), y: y.parse().unwrap() };
        fixture.focus();
        fixture
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    pub fn windows(&self) -> Vec<Window> {
        self.backend.windows_of(self.pid(), Deadline::default()).unwrap()
    }

    pub fn window(&self) -> Window {
        self.windows().into_iter().find(|window| window.title == self.title).unwrap()
    }

    pub fn focus(&self) {
        self.backend.activate(&self.window(), Route::GlobalHid).unwrap();
        self.eventually(|| self.backend.has_keyboard(&self.window(), Route::GlobalHid).unwrap());
    }

    #[track_caller]
    pub fn eventually(&self, mut holds: impl FnMut() -> bool) {
        assert!(self.backend.activity().until(self.pid(), PATIENCE, || Ok(holds())).unwrap());
    }

    /// The journal's new lines, up to the first that starts so.
    #[track_caller]
    pub fn until(&self, start: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while lines.last().is_none_or(|last| !last.starts_with(start)) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else { panic!("no {start:?} after {lines:?}") };
            lines.push(line);
        }
        lines
    }

    pub fn send(&self, input: Input) {
        self.backend.send(&self.window(), Route::GlobalHid, &input, Deadline::default()).unwrap();
    }

    pub fn key(&self, chord: &str) {
        self.send(chord_of(chord));
    }

    pub fn click(&self, at: Point, button: Button, count: u8) {
        self.send(Input::Click { at, button, count, modifiers: Modifiers::empty() });
    }
}

pub fn chord_of(text: &str) -> Input<'static> {
    Input::Chord(Chord::parse(text, Modifiers::CTRL).unwrap())
}

impl Drop for Fixture {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
