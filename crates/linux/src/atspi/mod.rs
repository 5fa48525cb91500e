//! The AT-SPI protocol: who is on the bus, and the calls that we make.

mod bus;
mod calls;
mod states;

pub(crate) use bus::{Bus, Peer, Toolkit, session_bus};
pub(crate) use calls::{Coordinates, Summary, reference};
pub(crate) use states::NativeStates;
