//! The worker's allocator, driven by hand.

#[path = "../../src/bin/worker/heap.rs"]
mod allocator;

use allocator::Heap;
use fewgenes::stats::{Rng, Seed};
use rand::RngExt;
use std::alloc::{GlobalAlloc, Layout};
use std::{slice, thread};

/// A live block, filled with a byte of its own. Blocks that overlapped would spoil each other.
struct Block {
    address: usize,
    layout: Layout,
    filling: u8,
}

impl Block {
    fn filled(address: *mut u8, layout: Layout, filling: u8) -> Self {
        assert!(!address.is_null() && (address as usize).is_multiple_of(layout.align()));
        unsafe { address.write_bytes(filling, layout.size()) };
        Self { address: address as usize, layout, filling }
    }

    fn check(&self, address: usize, size: usize) {
        let bytes = unsafe { slice::from_raw_parts(address as *const u8, size) };
        assert!(bytes.iter().all(|&byte| byte == self.filling));
    }

    fn resized(self, size: usize, filling: u8) -> Self {
        let moved = unsafe { Heap.realloc(self.address as *mut u8, self.layout, size) };
        self.check(moved as usize, size.min(self.layout.size()));
        Self::filled(moved, Layout::from_size_align(size, self.layout.align()).unwrap(), filling)
    }

    fn free(self) {
        self.check(self.address, self.layout.size());
        unsafe { Heap.dealloc(self.address as *mut u8, self.layout) };
    }
}

/// At or beside the edge of a shelf, up to a little past the largest.
fn size(rng: &mut Rng) -> usize {
    (32 * rng.random_range(0..70usize) + rng.random_range(0..3usize)).saturating_sub(1).max(1)
}

fn churn(mut live: Vec<Block>, seed: u64) -> Vec<Block> {
    let rng = &mut Seed::new(seed).rng();
    for _ in 0..5000 {
        let layout = Layout::from_size_align(size(rng), 1 << rng.random_range(0..6)).unwrap();
        live.push(Block::filled(unsafe { Heap.alloc(layout) }, layout, rng.random()));
        let block = live.swap_remove(rng.random_range(0..live.len()));
        match rng.random_range(0..4) {
            0 => live.push(block.resized(size(rng), rng.random())),
            _ => block.free(),
        }
    }
    live
}

#[test]
fn blocks_keep_their_bytes_and_alignment_as_they_pass_between_threads() {
    let mut lots = [vec![], vec![], vec![]];
    for round in 0..3 {
        let mut seeds = 3 * round..;
        let threads = lots.map(|lot| {
            let seed = seeds.next().unwrap();
            thread::spawn(move || churn(lot, seed))
        });
        lots = threads.map(|thread| thread.join().unwrap());
    }
    // So many at once overflow the shelves.
    lots.into_iter().flatten().for_each(Block::free);
}

#[test]
fn a_freed_block_serves_the_next_request_of_its_shelf_and_comes_back_zeroed_on_demand() {
    let [first, second] = [33, 64].map(|size| Layout::from_size_align(size, 4).unwrap());
    let block = Block::filled(unsafe { Heap.alloc(first) }, first, 7);
    let address = block.address;
    block.free();
    assert_eq!(unsafe { Heap.alloc_zeroed(second) } as usize, address);
    Block { address, layout: second, filling: 0 }.free();
}
