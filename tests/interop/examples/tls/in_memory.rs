//! A connection in memory, whose records the caller transports.

use crate::endpoints::{self, Suites};
use anyhow::{Result, ensure};
use rustls::Connection;
use std::io::{Read, Write};

pub(crate) struct ConnectionPair {
    pub(crate) client: Connection,
    pub(crate) server: Connection,
}

impl ConnectionPair {
    /// Completes a handshake.
    pub(crate) fn new(client_suites: &Suites, server_suites: &Suites) -> Result<Self> {
        let (client, server) = endpoints::new(client_suites, server_suites)?;
        let (mut client, mut server) = (Connection::from(client), Connection::from(server));
        while client.is_handshaking() || server.is_handshaking() {
            ensure!(client.wants_write() || server.wants_write(), "the handshake has stalled");
            forward_records(&mut client, &mut server)?;
            forward_records(&mut server, &mut client)?;
        }
        Ok(Self { client, server })
    }

    /// Has the client encrypt `content`, and appends the record to `wire`.
    pub(crate) fn seal(&mut self, content: &[u8], wire: &mut Vec<u8>) -> Result<()> {
        self.client.writer().write_all(content)?;
        write_records(&mut self.client, wire)
    }

    /// Has the server decrypt the records in `wire`, and appends their content to `received`.
    pub(crate) fn open(&mut self, wire: &[u8], received: &mut Vec<u8>) -> Result<()> {
        read_records(&mut self.server, wire, received)
    }
}

/// Delivers the handshake messages and alerts that `from` has waiting.
pub(crate) fn forward_records(from: &mut Connection, to: &mut Connection) -> Result<()> {
    let mut wire = Vec::new();
    write_records(from, &mut wire)?;
    read_records(to, &wire, &mut Vec::new())
}

fn write_records(endpoint: &mut Connection, wire: &mut Vec<u8>) -> Result<()> {
    while endpoint.wants_write() {
        endpoint.write_tls(wire)?;
    }
    Ok(())
}

fn read_records(endpoint: &mut Connection, mut wire: &[u8], received: &mut Vec<u8>) -> Result<()> {
    while !wire.is_empty() {
        ensure!(endpoint.read_tls(&mut wire)? > 0, "the connection is closed");
        let start = received.len();
        received.resize(start + endpoint.process_new_packets()?.plaintext_bytes_to_read(), 0);
        endpoint.reader().read_exact(&mut received[start..])?;
    }
    Ok(())
}
