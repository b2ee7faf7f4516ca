//! Encrypts a disk image sector by sector, then reads one sector back without touching the others.
//!
//! A sector keeps its size, so there is no room for a tag. A change to it goes unnoticed, but
//! scrambles the whole sector.

use anyhow::{Result, ensure};
use simpira::{KeyInit, SimpiraWide};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};

const SECTOR: usize = 4096;
/// Sectors in one call. A batch is several times as fast as its sectors one by one.
const BATCH: usize = 32;

fn encrypt_image(cipher: &SimpiraWide, mut plain: impl Read, mut image: &File) -> Result<()> {
    let mut batch = Vec::with_capacity(BATCH * SECTOR);
    let mut first = 0;
    while plain.by_ref().take((BATCH * SECTOR) as u64).read_to_end(&mut batch)? > 0 {
        cipher.encrypt_sectors(first, SECTOR, &mut batch)?;
        image.write_all(&batch)?;
        batch.clear();
        first += BATCH as u64;
    }
    Ok(())
}

fn read_sector(cipher: &SimpiraWide, mut image: &File, number: u64) -> Result<[u8; SECTOR]> {
    let mut sector = [0; SECTOR];
    image.seek(SeekFrom::Start(number * SECTOR as u64))?;
    image.read_exact(&mut sector)?;
    cipher.decrypt_sectors(number, SECTOR, &mut sector)?;
    Ok(sector)
}

fn main() -> Result<()> {
    let mut key = [0; 32];
    getrandom::fill(&mut key)?;
    let cipher = SimpiraWide::new(&key.into());

    let (sectors, wanted, note) = (300, 77, "the only sector that is not blank");
    let mut disk = vec![0; sectors * SECTOR];
    disk[wanted * SECTOR..][..note.len()].copy_from_slice(note.as_bytes());

    let image = tempfile::tempfile()?;
    encrypt_image(&cipher, disk.as_slice(), &image)?;
    println!("encrypted {sectors} sectors into {} bytes", image.metadata()?.len());

    let sector = read_sector(&cipher, &image, wanted as u64)?;
    ensure!(sector == disk[wanted * SECTOR..][..SECTOR], "the sector did not come back");
    println!("sector {wanted}: {}", str::from_utf8(&sector[..note.len()])?);
    Ok(())
}
