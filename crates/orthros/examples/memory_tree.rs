//! A memory-authentication tree: one trusted counter protects any amount of untrusted memory.
//!
//! Every node has a CMAC over its place, its write counter and its 64 bytes. A leaf holds a line of
//! data, and any other node holds the counters of its eight children. An old copy of a node fails,
//! because its counter has moved on. The layout is our own and matches no processor.

use orthros::{Block, KeyInit, Mac, OrthrosCmac};

const CHILDREN: usize = 8;
const LINES: usize = CHILDREN.pow(3);
/// Node 0 is the root, and the children of node `n` start at `8n + 1`.
const FIRST_LEAF: usize = (LINES - 1) / (CHILDREN - 1);

type Line = [u8; 8 * CHILDREN];

#[derive(Clone, Copy)]
struct Node {
    contents: Line,
    tag: Block,
}

#[derive(Debug, PartialEq)]
struct Tampered {
    node: usize,
}

/// The part on the chip. An attacker can read and write all of `memory`, but none of this.
struct Controller {
    mac: OrthrosCmac,
    root_counter: u64,
}

impl Controller {
    /// The key must be new at each start, as the counters begin again from zero.
    fn start(key: &[u8; 16]) -> (Self, Vec<Node>) {
        let mut controller = Self { mac: OrthrosCmac::new(key.into()), root_counter: 0 };
        let memory = (0..FIRST_LEAF + LINES).map(|i| controller.seal(i, 0, [0; 64])).collect();
        (controller, memory)
    }

    fn read(&mut self, memory: &[Node], line: usize) -> Result<Line, Tampered> {
        Ok(self.fetch(memory, FIRST_LEAF + line)?.1)
    }

    fn write(&mut self, memory: &mut [Node], line: usize, data: Line) -> Result<(), Tampered> {
        self.store(memory, FIRST_LEAF + line, data)
    }

    /// The counter and contents of a node, checked all the way from the root.
    fn fetch(&mut self, memory: &[Node], node: usize) -> Result<(u64, Line), Tampered> {
        let counter = match parent(node) {
            Some((parent, slot)) => {
                u64::from_be_bytes(self.fetch(memory, parent)?.1.as_chunks().0[slot])
            }
            None => self.root_counter,
        };
        let Node { contents, tag } = memory[node];
        self.absorb(node, counter, &contents).verify_reset(&tag).map_err(|_| Tampered { node })?;
        Ok((counter, contents))
    }

    /// Advances the counter of a node, which is a write to its parent, and seals it anew.
    fn store(&mut self, memory: &mut [Node], node: usize, contents: Line) -> Result<(), Tampered> {
        let next = |counter: u64| counter.checked_add(1).expect("a counter must never repeat");
        let counter;
        if let Some((parent, slot)) = parent(node) {
            let (_, mut counters) = self.fetch(memory, parent)?;
            let stored = &mut counters.as_chunks_mut().0[slot];
            counter = next(u64::from_be_bytes(*stored));
            *stored = counter.to_be_bytes();
            self.store(memory, parent, counters)?;
        } else {
            counter = next(self.root_counter);
            self.root_counter = counter;
        }
        memory[node] = self.seal(node, counter, contents);
        Ok(())
    }

    fn seal(&mut self, node: usize, counter: u64, contents: Line) -> Node {
        Node { contents, tag: self.absorb(node, counter, &contents).finalize_reset().into_bytes() }
    }

    fn absorb(&mut self, node: usize, counter: u64, contents: &Line) -> &mut OrthrosCmac {
        self.mac.update(&(node as u64).to_be_bytes());
        self.mac.update(&counter.to_be_bytes());
        self.mac.update(contents);
        &mut self.mac
    }
}

/// The parent of a node, and which of its counters belongs to that node.
fn parent(node: usize) -> Option<(usize, usize)> {
    node.checked_sub(1).map(|n| (n / CHILDREN, n % CHILDREN))
}

fn main() -> Result<(), Tampered> {
    let (mut controller, mut memory) = Controller::start(b"an example's key");
    let (line, leaf) = (300, FIRST_LEAF + 300);

    controller.write(&mut memory, line, [1; 64])?;
    let snapshot = memory.clone();
    controller.write(&mut memory, line, [2; 64])?;
    assert_eq!(controller.read(&memory, line)?, [2; 64]);
    assert_eq!(controller.read(&memory, line + 1)?, [0; 64]);
    println!("line {line} reads back as it was last written");

    memory[leaf].contents[17] ^= 1;
    assert_eq!(controller.read(&memory, line), Err(Tampered { node: leaf }));
    println!("a changed line is caught");

    memory[leaf] = snapshot[leaf];
    assert_eq!(controller.read(&memory, line), Err(Tampered { node: leaf }));
    println!("a replayed line, with the tag that it once had, is caught");

    assert_eq!(controller.read(&snapshot, line), Err(Tampered { node: 0 }));
    println!("a replay of the whole memory is caught at the root");
    Ok(())
}
