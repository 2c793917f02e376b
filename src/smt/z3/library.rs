//! Z3's shared library, loaded only in the child process: linking it would slow every start of the program.

use std::ffi::{CStr, CString, c_char, c_void};

type Handle = *mut c_void;

/// A function from an SMT-LIB script to Z3's output.
pub fn load() -> impl FnMut(&str) -> String {
    // SAFETY: see `Library::open`.
    let library = unsafe { Library::open() };
    move |script| match (&library, CString::new(script)) {
        // SAFETY: the context is live, and Z3 returns a string that lasts until its next call.
        (Some(z3), Ok(script)) => {
            unsafe { CStr::from_ptr((z3.evaluate)(z3.context, script.as_ptr())) }.to_string_lossy().into()
        }
        _ => "cannot load Z3".into(),
    }
}

struct Library {
    context: Handle,
    evaluate: unsafe extern "C" fn(Handle, *const c_char) -> *const c_char,
}

impl Library {
    /// # Safety
    /// The library that is found must be Z3, whose functions have the types given here.
    unsafe fn open() -> Option<Library> {
        let name = format!("{}z3{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX);
        let built_with = option_env!("IRPROOF_Z3_FOLDER").map(|folder| format!("{folder}/{name}"));
        let mut paths = built_with.into_iter().chain([name]).filter_map(|path| CString::new(path).ok());
        unsafe {
            let library = paths
                .find_map(|path| Some(libc::dlopen(path.as_ptr(), libc::RTLD_LAZY)).filter(|found| !found.is_null()))?;
            macro_rules! function {
                ($name:literal, $type:ty) => {
                    std::mem::transmute::<Handle, Option<$type>>(libc::dlsym(library, $name.as_ptr()))?
                };
            }
            let configuration = function!(c"Z3_mk_config", unsafe extern "C" fn() -> Handle)();
            let context = function!(c"Z3_mk_context", unsafe extern "C" fn(Handle) -> Handle)(configuration);
            // Without a handler, an error shows in the output and does not end the process.
            function!(c"Z3_set_error_handler", unsafe extern "C" fn(Handle, Handle))(context, std::ptr::null_mut());
            let evaluate =
                function!(c"Z3_eval_smtlib2_string", unsafe extern "C" fn(Handle, *const c_char) -> *const c_char);
            (!context.is_null()).then_some(Library { context, evaluate })
        }
    }
}
