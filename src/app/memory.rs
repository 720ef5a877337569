//! Giving memory back to the system.

/// glibc keeps what a catch-up's threads have freed, which would stay resident all day.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        #[allow(unsafe_code, reason = "it takes no pointer, and locks each arena")]
        unsafe extern "C" {
            safe fn malloc_trim(keep_bytes: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
