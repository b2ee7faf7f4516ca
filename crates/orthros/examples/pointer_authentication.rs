//! Signs pointers with a short code in their unused bits, so that an overwritten one is caught.
//!
//! One call covers an address and its context. The layout is our own and matches no processor.

use orthros::{Block, BlockCipherEncrypt, KeyInit, Orthros};

const ADDRESS_BITS: u32 = 48;
const ADDRESS_MASK: u64 = (1 << ADDRESS_BITS) - 1;

struct Signer(Orthros);

impl Signer {
    /// `context` ties the pointer to one use, such as the stack frame of a return address.
    /// `None` if the address leaves no room for the code.
    fn sign(&self, address: u64, context: u64) -> Option<u64> {
        let input = u128::from(address) << 64 | u128::from(context);
        let mut block = Block::from(input.to_be_bytes());
        self.0.encrypt_block(&mut block);
        let code = (u128::from_be_bytes(block.0) >> 64) as u64 & !ADDRESS_MASK;
        (address <= ADDRESS_MASK).then_some(code | address)
    }

    /// One guess in 2^16 passes, so a real system must stop, and change its key, at a failure.
    fn check(&self, pointer: u64, context: u64) -> Option<u64> {
        let address = pointer & ADDRESS_MASK;
        (self.sign(address, context)? == pointer).then_some(address)
    }
}

fn main() {
    // A real key is random, and new for each process.
    let signer = Signer(Orthros::new(b"an example's key".into()));
    let (return_address, frame) = (0x5555_0040_1a2c, 0x7ffd_e3b0_9f40);

    let pointer = signer.sign(return_address, frame).expect("the address has 48 bits");
    assert_eq!(signer.check(pointer, frame), Some(return_address));
    println!("{return_address:#018x} is signed as {pointer:#018x}, and accepted");

    assert_eq!(signer.check(pointer + 0x100, frame), None);
    println!("a pointer with a changed address is refused");

    assert_eq!(signer.check(pointer, frame - 0x40), None);
    println!("a pointer copied to another frame is refused");
}
