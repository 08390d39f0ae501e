//! What one multiprocessor holds at a time.

/// The static shared memory that a kernel may have.
pub const MOST_STATIC_SHARED: u64 = 48 * 1024;

/// KiB of shared memory, threads and blocks. Each row holds from its architecture up to the next row's.
const ROWS: [(u16, [u64; 3]); 13] = [
    (0, [48, 2048, 16]),
    (50, [64, 2048, 32]),
    (61, [96, 2048, 32]),
    (62, [64, 2048, 32]),
    (70, [96, 2048, 32]),
    (75, [64, 1024, 16]),
    (80, [164, 2048, 32]),
    (86, [100, 1536, 16]),
    (87, [164, 1536, 16]),
    (88, [100, 1536, 24]),
    (90, [228, 2048, 32]),
    (110, [228, 1536, 32]),
    (120, [100, 1536, 32]),
];

/// How many blocks of this size, and with this much shared memory, run on one multiprocessor if registers do not limit them.
pub fn resident_blocks(sm: u16, threads: u64, shared_bytes: u64) -> u64 {
    let [shared_kib, most_threads, most_blocks] = ROWS.iter().rfind(|row| row.0 <= sm).expect("a row starts at 0").1;
    let taken = if sm < 80 { shared_bytes.next_multiple_of(256) } else { shared_bytes.next_multiple_of(128) + 1024 };
    (shared_kib * 1024 / taken.max(1)).min(most_threads / threads).min(most_blocks)
}
