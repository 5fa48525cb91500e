//! One connection, to a bus or straight to an app.

use std::io::{self, ErrorKind, IoSlice, PipeReader, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{
    AddressFamily, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketAddrUnix, SocketFlags,
    SocketType,
};
use zbus::address::transport::{Transport, UnixSocket};
use zbus::message::{Message, PrimaryHeader};

const READ_SIZE: usize = 64 * 1024;
const HEADER_SIZE: usize = 16;
/// Waking us for a reply costs an app more than most replies do, so we look for a moment before we sleep.
/// That needs a core of our own.
static STAYS_AWAKE: LazyLock<Duration> = LazyLock::new(|| match std::thread::available_parallelism() {
    Ok(cores) if cores.get() > 1 => Duration::from_micros(120),
    _ => Duration::ZERO,
});

pub(crate) struct Link {
    socket: UnixStream,
    outgoing: Vec<u8>,
    incoming: Vec<u8>,
    scratch: Box<[u8]>,
    authenticated: bool,
    stays_awake: Duration,
    /// A pipe whose other end the app holds for as long as it is serving a call of ours.
    busy: Option<PipeReader>,
}

impl Link {
    /// Never blocks: the greeting goes out with the first calls.
    pub fn to_peer(address: &str) -> io::Result<Self> {
        let first = address.split(';').next().unwrap_or_default();
        let socket_address = match first.parse::<zbus::Address>().map_err(io::Error::other)?.transport() {
            Transport::Unix(unix) => match unix.path() {
                UnixSocket::File(path) => SocketAddrUnix::new(path)?,
                UnixSocket::Abstract(name) => SocketAddrUnix::new_abstract_name(name.as_bytes())?,
                _ => return Err(ErrorKind::Unsupported.into()),
            },
            _ => return Err(ErrorKind::Unsupported.into()),
        };
        let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
        let socket = rustix::net::socket_with(AddressFamily::UNIX, SocketType::STREAM, flags, None)?;
        rustix::net::connect(&socket, &socket_address)?;
        let uid = rustix::process::geteuid().as_raw().to_string();
        let hex: String = uid.bytes().map(|digit| format!("{digit:02x}")).collect();
        let outgoing = format!("\0AUTH EXTERNAL {hex}\r\nNEGOTIATE_UNIX_FD\r\nBEGIN\r\n").into_bytes();
        let scratch = vec![0; READ_SIZE].into();
        Ok(Self {
            socket: socket.into(),
            outgoing,
            incoming: Vec::new(),
            scratch,
            authenticated: false,
            stays_awake: *STAYS_AWAKE,
            busy: None,
        })
    }

    pub fn to_bus(address: &str) -> io::Result<Self> {
        // The bus is a third process, which wants the core that we would keep.
        let mut link = Self { stays_awake: Duration::ZERO, ..Self::to_peer(address)? };
        let hello = Message::method_call("/org/freedesktop/DBus", "Hello")
            .destination("org.freedesktop.DBus")
            .interface("org.freedesktop.DBus");
        link.queue(&hello.build(&()).map_err(io::Error::other)?);
        Ok(link)
    }

    pub fn descriptor(&self) -> io::Result<OwnedFd> {
        self.socket.try_clone().map(Into::into)
    }

    /// What a call must carry for the app to keep this link open, and for us to tell when the call is over.
    pub fn anchors(&mut self) -> io::Result<[OwnedFd; 2]> {
        let (reader, writer) = io::pipe()?;
        self.busy = Some(reader);
        Ok([self.descriptor()?, writer.into()])
    }

    pub fn is_free(&self) -> bool {
        let has_closed =
            |pipe| poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&Timespec::default())) == Ok(1);
        self.busy.as_ref().is_none_or(has_closed)
    }

    pub fn queue(&mut self, message: &Message) {
        self.outgoing.extend_from_slice(message.data().bytes());
    }

    /// Sends a message at once, with the descriptors that it carries. Nothing else may be queued.
    pub fn send_with_descriptors(&mut self, message: &Message) -> io::Result<()> {
        let descriptors: Vec<_> = message.data().fds().iter().map(AsFd::as_fd).collect();
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&descriptors));
        let bytes = message.data().bytes();
        let sent =
            rustix::net::sendmsg(&self.socket, &[IoSlice::new(bytes)], &mut control, SendFlags::NOSIGNAL)?;
        self.outgoing.extend_from_slice(&bytes[sent..]);
        Ok(())
    }

    /// Sends what is queued and hands over what has arrived, waiting up to `patience` for the socket.
    pub fn pump(&mut self, patience: Option<Duration>, mut receive: impl FnMut(Message)) -> io::Result<()> {
        self.flush()?;
        let wanted = if self.outgoing.is_empty() { PollFlags::IN } else { PollFlags::IN | PollFlags::OUT };
        let wait = |timeout: Option<&Timespec>| poll(&mut [PollFd::new(&self.socket, wanted)], timeout);
        let (started, mut ready) = (Instant::now(), Ok(0));
        while ready == Ok(0) && started.elapsed() < self.stays_awake {
            ready = wait(Some(&Timespec::default()));
        }
        if ready == Ok(0) {
            ready = wait(patience.and_then(|patience| Timespec::try_from(patience).ok()).as_ref());
        }
        match ready {
            Ok(0) => return Err(ErrorKind::TimedOut.into()),
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        match self.socket.read(&mut self.scratch) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Ok(count) => self.incoming.extend_from_slice(&self.scratch[..count]),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        let mut start = self.skip_greeting()?;
        while self.authenticated && self.incoming.len() - start >= HEADER_SIZE {
            let (_, length) =
                PrimaryHeader::parse_with_len(&self.incoming[start..]).map_err(io::Error::other)?;
            let Some(bytes) = self.incoming.get(start..start + length) else { break };
            receive(Message::from_parts(bytes.to_vec(), &mut Vec::new()).map_err(io::Error::other)?);
            start += length;
        }
        self.incoming.drain(..start);
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if !self.outgoing.is_empty() {
            match self.socket.write(&self.outgoing) {
                Ok(count) => _ = self.outgoing.drain(..count),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Returns where messages start in `incoming`.
    fn skip_greeting(&mut self) -> io::Result<usize> {
        if self.authenticated {
            return Ok(0);
        }
        // One line accepts us, and one answers the request to pass descriptors.
        let Some((end, _)) = self.incoming.iter().enumerate().filter(|(_, byte)| **byte == b'\n').nth(1)
        else {
            return Ok(0);
        };
        self.authenticated = self.incoming.starts_with(b"OK ");
        if self.authenticated { Ok(end + 1) } else { Err(ErrorKind::PermissionDenied.into()) }
    }
}
