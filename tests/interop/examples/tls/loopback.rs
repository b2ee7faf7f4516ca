//! A transfer over a real socket.

use crate::endpoints;
use anyhow::{Context, Result, ensure};
use rustls::{ClientConnection, ServerConnection, StreamOwned, SupportedCipherSuite};
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;

/// Sends `data` from a client to a server, and checks that all of it arrived.
pub(crate) fn transfer(suite: SupportedCipherSuite, data: &[u8]) -> Result<()> {
    let (client, server) = endpoints::new(&[suite], &[suite])?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    // Each end owns its socket, so one that fails closes it and the other cannot block forever.
    let client = StreamOwned::new(client, TcpStream::connect(listener.local_addr()?)?);
    let server = StreamOwned::new(server, listener.accept()?.0);

    let receiver = thread::spawn(|| receive(server));
    let sent = send(client, data);
    let received = receiver.join().expect("the server does not panic");
    sent.context("the client failed")?;
    let received = received.context("the server failed")?;
    ensure!(received == data, "the received bytes differ from those sent");
    Ok(())
}

fn send(mut client: StreamOwned<ClientConnection, TcpStream>, data: &[u8]) -> Result<()> {
    // With no data, no write would start the handshake.
    client.conn.complete_io(&mut client.sock)?;
    client.write_all(data)?;
    client.conn.send_close_notify();
    Ok(client.flush()?)
}

/// Fails if the stream ends without the client's closing alert.
fn receive(mut server: StreamOwned<ServerConnection, TcpStream>) -> Result<Vec<u8>> {
    let mut data = Vec::new();
    server.read_to_end(&mut data)?;
    Ok(data)
}
