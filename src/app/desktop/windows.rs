//! The calls that Windows offers only through its C interface.

#![allow(unsafe_code)]

use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_OK, MessageBoxW};

/// The program has no console of its own. Started from one, it borrows that to print in.
pub fn attach_to_terminal() {
    // SAFETY: it takes no pointer, and fails harmlessly when the parent has no console.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}

pub fn alert(message: &str) {
    let wide = |text: &str| -> Vec<u16> { text.encode_utf16().chain([0]).collect() };
    let (message, title) = (wide(message), wide(super::ALERT_TITLE));
    let owner = std::ptr::null_mut();
    // SAFETY: both strings end in a zero and outlive the call, and a box needs no owner.
    unsafe {
        MessageBoxW(
            owner,
            message.as_ptr(),
            title.as_ptr(),
            MB_OK | MB_ICONERROR,
        )
    };
}
