//! Declaring the keys of a stored object apart from the engine's type that they hold.

/// Declares a struct with one field for each key, and its conversions from and to a type that has
/// a default. A key is written in one of three ways:
///
/// - `key: Type` holds the field of that name;
/// - `key: Type = some.field` holds that field;
/// - `key: Type => (get, set)` holds what `get` gives, and `set` puts it back.
macro_rules! layout {
    ($(#[$about:meta])* $File:ident for $Engine:ty {
        $($(#[$serde:meta])* $key:ident: $Key:ty $(= $($path:ident).+)? $(=> ($get:expr, $set:expr))?,)*
    }) => {
        $(#[$about])*
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(super) struct $File {
            $($(#[$serde])* $key: $Key,)*
        }

        impl From<$Engine> for $File {
            fn from(it: $Engine) -> Self {
                Self { $($key: layout!(@get it: $Engine, $key $(= $($path).+)? $(=> $get)?),)* }
            }
        }

        impl From<$File> for $Engine {
            fn from(file: $File) -> Self {
                let mut it = Self::default();
                $(layout!(@set it, file.$key, $key: $Key $(= $($path).+)? $(=> $set)?);)*
                it
            }
        }
    };
    (@get $it:ident: $Engine:ty, $key:ident => $get:expr) => {{
        let get: fn(&$Engine) -> _ = $get;
        get(&$it)
    }};
    (@get $it:ident: $Engine:ty, $key:ident = $($path:ident).+) => { $it.$($path).+.clone().into() };
    (@get $it:ident: $Engine:ty, $key:ident) => { $it.$key.clone().into() };
    (@set $it:ident, $value:expr, $key:ident: $Key:ty => $set:expr) => {{
        let set: fn(&mut Self, $Key) = $set;
        set(&mut $it, $value)
    }};
    (@set $it:ident, $value:expr, $key:ident: $Key:ty = $($path:ident).+) => { $it.$($path).+ = $value.into() };
    (@set $it:ident, $value:expr, $key:ident: $Key:ty) => { $it.$key = $value.into() };
}

pub(super) use layout;
