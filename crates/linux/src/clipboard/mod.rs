//! The clipboard. On X11 its contents live in the process that owns it, so a holder process does that.
//!
//! The holder reads one [`Order`] as a line of JSON, and answers with lines: [`READY`] or an error message,
//! then [`FETCHED`] for each paste of a loan. The end of its input ends a loan, as our death does, and it
//! answers [`READY`] once more.

mod fetch;
mod holder;
mod owner;

use std::io::{BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use computer_use_core::{ClipboardLoan, Code, Deadline, Error, Pid, Result};

pub(crate) use self::fetch::text;
pub use self::holder::hold_clipboard;
use crate::x11::readable;

const READY: &str = "ready";
const FETCHED: &str = "fetched";

/// The text, and for a loan the process that is to paste it.
type Order = (String, Option<Pid>);

pub(crate) struct Holder {
    orders: Option<ChildStdin>,
    answers: BufReader<ChildStdout>,
    fetched: bool,
}

fn failed(why: impl std::fmt::Display) -> Error {
    Error::new(Code::ActionFailed, format!("The clipboard could not be set: {why}"))
}

impl Holder {
    /// `command` runs [`hold_clipboard`]. This returns once the text is on the clipboard.
    pub fn start(command: &[String], text: &str, reader: Option<Pid>) -> Result<Self> {
        let (program, arguments) = command.split_first().ok_or_else(|| failed("nothing can hold it."))?;
        let mut child = Command::new(program)
            .args(arguments)
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(failed)?;
        let (mut orders, answers) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        std::thread::spawn(move || child.wait());
        let order = serde_json::to_string(&(text, reader)).map_err(failed)? + "\n";
        orders.write_all(order.as_bytes()).map_err(failed)?;
        let mut holder = Self { orders: Some(orders), answers: BufReader::new(answers), fetched: false };
        holder.await_ready().map(|()| holder)
    }

    fn next_answer(&mut self, limit: Duration) -> Option<String> {
        if self.answers.buffer().is_empty() {
            readable(&[self.answers.get_ref().as_fd()], Some(limit)).ok()??;
        }
        let mut line = String::new();
        self.answers.read_line(&mut line).ok().filter(|&length| length > 0)?;
        Some(line.trim_end().to_owned())
    }

    fn await_ready(&mut self) -> Result<()> {
        // It may have a slow owner's contents to save first, under a deadline of its own.
        let limit = Deadline::default().remaining() * 2;
        loop {
            match self.next_answer(limit).as_deref() {
                Some(READY) => return Ok(()),
                Some(FETCHED) => {}
                why => return Err(failed(why.unwrap_or("the process that holds it did not answer."))),
            }
        }
    }
}

impl ClipboardLoan for Holder {
    fn was_fetched(&mut self) -> Option<bool> {
        self.fetched = self.fetched || self.next_answer(Duration::ZERO).as_deref() == Some(FETCHED);
        Some(self.fetched)
    }

    fn give_back(mut self: Box<Self>) -> Result<()> {
        self.orders = None;
        self.await_ready()
    }
}
