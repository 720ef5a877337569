//! Keeping glibc's allocator from holding on to memory. Elsewhere these do nothing.

/// Call it before any thread starts. Polls and deliveries run on short-lived threads, which would
/// spread over eight arenas a core and leave a little in each.
pub fn limit_allocator_arenas() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // With fewer, a catch-up's threads wait for each other.
        let cores = std::thread::available_parallelism().map_or(1, std::num::NonZero::get);
        glibc::mallopt(glibc::M_ARENA_MAX, (2 * cores).clamp(4, 8) as i32);
    }
}

/// What a catch-up's threads have freed would otherwise stay resident all day.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::malloc_trim(0);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "neither function takes a pointer")]
mod glibc {
    use std::ffi::c_int;

    pub const M_ARENA_MAX: c_int = -8;

    unsafe extern "C" {
        pub safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        pub safe fn malloc_trim(keep_bytes: usize) -> c_int;
    }
}
