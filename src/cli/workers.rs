//! The threads that do a command's work.

use std::num::NonZero;

use anyhow::{Result, anyhow};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Syntax trees are walked and dropped recursively, so every thread that parses needs room.
const STACK_BYTES: usize = 256 << 20;

/// Address space for a thread's stack, and for the largest file that it may have to parse.
const THREAD_BYTES: u64 = 1 << 30;

pub fn start() -> Result<ThreadPool> {
    let chosen = std::env::var("RAYON_NUM_THREADS").ok();
    let wanted = (chosen.and_then(|count| count.parse().ok()))
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, NonZero::get);
    // Stacks are only reserved, but under `ulimit -v` a machine with many cores has no room for them.
    let room = address_space().map_or(wanted, |bytes| (bytes / THREAD_BYTES).max(1) as usize);
    ThreadPoolBuilder::new()
        .num_threads(wanted.min(room))
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|error| anyhow!("cannot start a thread: {error}"))
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
