//! An allocator that lets threads run side by side.
//!
//! The standard one is a single spin lock, at which threads queue for every small vector. Here each
//! thread keeps the small blocks that it frees, and uses them again without the lock.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

/// Small blocks come in sizes of this step, all aligned alike.
const STEP: usize = 32;
const ALIGNMENT: usize = 8;
const SIZES: usize = 64;
/// What one thread may keep in blocks of one size.
const MOST_KEPT_BYTES: usize = 32 * 1024;

pub struct Heap;

/// Free blocks of one size. Each holds the address of the next.
struct Shelf {
    first: Cell<*mut u8>,
    bytes: Cell<usize>,
}

/// wasm-bindgen allocates a thread's own storage before that storage can be used. This alignment
/// keeps that one request from being a small block, which would look for its shelf there.
#[repr(align(16))]
struct Shelves([Shelf; SIZES]);

thread_local! {
    static SHELVES: Shelves = const {
        Shelves([const { Shelf { first: Cell::new(ptr::null_mut()), bytes: Cell::new(0) } }; SIZES])
    };
}

/// The shelf of a small request, and the layout of every block on it.
fn small(layout: Layout) -> Option<(usize, Layout)> {
    let shelf = layout.size().saturating_sub(1) / STEP;
    let block = Layout::from_size_align((shelf + 1) * STEP, ALIGNMENT).ok()?;
    (shelf < SIZES && layout.align() <= ALIGNMENT).then_some((shelf, block))
}

// SAFETY: a layout always maps to the same block layout, which is at least as large and as aligned,
// and `System` sees each block only under that layout. A shelved block belongs to one thread alone,
// and has room and alignment for an address.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((shelf, block)) = small(layout) else { return unsafe { System.alloc(layout) } };
        SHELVES.with(|Shelves(shelves)| {
            let Shelf { first, bytes } = &shelves[shelf];
            if first.get().is_null() {
                return unsafe { System.alloc(block) };
            }
            bytes.update(|bytes| bytes - block.size());
            first.replace(unsafe { first.get().cast::<*mut u8>().read() })
        })
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        let Some((shelf, block)) = small(layout) else {
            return unsafe { System.dealloc(address, layout) };
        };
        SHELVES.with(|Shelves(shelves)| {
            let Shelf { first, bytes } = &shelves[shelf];
            if bytes.get() >= MOST_KEPT_BYTES {
                return unsafe { System.dealloc(address, block) };
            }
            bytes.update(|bytes| bytes + block.size());
            unsafe { address.cast::<*mut u8>().write(first.replace(address)) };
        });
    }

    unsafe fn realloc(&self, address: *mut u8, old: Layout, size: usize) -> *mut u8 {
        let new = unsafe { Layout::from_size_align_unchecked(size, old.align()) };
        // A matrix must be able to grow and shrink where it lies.
        if small(old).is_none() && small(new).is_none() {
            return unsafe { System.realloc(address, old, size) };
        }
        let moved = unsafe { self.alloc(new) };
        if !moved.is_null() {
            unsafe {
                ptr::copy_nonoverlapping(address, moved, old.size().min(size));
                self.dealloc(address, old);
            }
        }
        moved
    }
}
