//! The library's errors as Python's exceptions.

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::import_exception;
use pyo3::prelude::*;
use seatrial::ErrorKind;

import_exception!(_seatrial, Error);
import_exception!(_seatrial, InputError);

pub fn exception(error: seatrial::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Input => InputError::new_err(error.to_string()),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => Error::new_err(error.to_string()),
    }
}

/// What `value` is, in few words, for a message that says what was expected instead.
pub fn describe(value: &Bound<PyAny>) -> String {
    if let (Ok(dtype), Ok(shape)) = (value.getattr("dtype"), value.getattr("shape"))
        && shape.len().is_ok_and(|dimensions| dimensions > 0)
    {
        return format!("an array of {dtype} with shape {shape}");
    }
    let short = value.py().import("reprlib").and_then(|reprlib| reprlib.call_method1("repr", (value,)));
    short.map_or_else(|_| value.get_type().to_string(), |text| text.to_string())
}
