/// Declares a mapping of the file, with its constructor and setters. Its keys are optional unless
/// marked `required`, and are written in this order.
macro_rules! section {
    (
        $(#[$meta:meta])* $name:ident
        $(first { $($(#[doc = $first_doc:literal])* $first:ident: $first_type:ty,)* })?
        $(required { $($(#[$needed_meta:meta])* $needed:ident: $needed_type:ty,)* })?
        $({ $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(
                $(#[doc = $first_doc])*
                #[serde(default, skip_serializing_if = "crate::document::is_default")]
                pub $first: $first_type,
            )*)?
            $($($(#[$needed_meta])* pub $needed: $needed_type,)*)?
            $($(
                $(#[$field_meta])*
                #[serde(default, skip_serializing_if = "crate::document::is_default")]
                pub $field: $type,
            )*)?
        }

        impl $name {
            /// Takes the required keys, and leaves the others to their defaults.
            #[allow(clippy::needless_update)]
            pub fn new($($($needed: impl crate::document::Key<$needed_type>),*)?) -> Self {
                Self { $($($needed: $needed.into_key(crate::document::Seal),)*)? ..Self::default() }
            }

            $($(setter! { $first: $first_type })*)?
            $($(setter! { $needed: $needed_type })*)?
            $($(setter! { $field: $type })*)?
        }
    };
}

macro_rules! setter {
    ($field:ident: $type:ty) => {
        #[doc = concat!("Sets `", stringify!($field), "`.")]
        #[allow(clippy::needless_update)]
        pub fn $field(self, $field: impl crate::document::Key<$type>) -> Self {
            Self { $field: $field.into_key(crate::document::Seal), ..self }
        }
    };
}

/// Declares a [`section`] that can be named and switched off.
macro_rules! edit {
    ($(#[$meta:meta])* $name:ident $(required { $($needed:tt)* })? $({ $($field:tt)* })?) => {
        section! {
            $(#[$meta])* $name first {
                /// A name that is unique in its list.
                id: Option<String>,
                /// With `false`, it is skipped.
                enabled: Option<bool>,
            } $(required { $($needed)* })? { $($($field)*)? }
        }

        impl crate::document::Named for $name {
            fn header(&self) -> crate::document::Header<'_> {
                crate::document::Header { key: None, id: self.id.as_deref(), enabled: self.enabled }
            }

            fn header_mut(&mut self) -> (&mut Option<String>, &mut Option<bool>) {
                (&mut self.id, &mut self.enabled)
            }
        }
    };
}

/// Declares a list's kinds of edit, each under its key. `with … path` names the function of
/// [`Path`](super::Path) for a kind whose `path` a drag can extend.
macro_rules! edit_kinds {
    ($(#[$meta:meta])* $name:ident { $($key:literal => $kind:ident($type:ty) $(with $path:ident path)?,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("The key `", $key, "`.")] #[serde(rename = $key)] $kind($type),)*
        }

        impl $name {
            /// Its `id`. In a [`Document`](crate::Document), every edit has one.
            pub fn id(&self) -> Option<&str> {
                crate::document::Named::header(self).id
            }

            pub(crate) fn listed_path(&mut self) -> Option<crate::document::Path<'_>> {
                match self {
                    $(Self::$kind(_edit) => None$(.or(crate::document::Path::$path(&mut _edit.path)))?,)*
                }
            }
        }

        impl crate::document::Named for $name {
            fn header(&self) -> crate::document::Header<'_> {
                match self {
                    $(Self::$kind(edit) => crate::document::Header { key: Some($key), ..edit.header() },)*
                }
            }

            fn header_mut(&mut self) -> (&mut Option<String>, &mut Option<bool>) {
                match self {
                    $(Self::$kind(edit) => edit.header_mut(),)*
                }
            }
        }
    };
}

/// Declares an [`edit`] that acts under a brush, in an area, or else on the whole terrain.
macro_rules! tool {
    ($(#[$meta:meta])* $name:ident $(required { $($needed:tt)* })? $({ $($field:tt)* })?) => {
        edit! {
            $(#[$meta])* $name $(required { $($needed)* })? {
                $($($field)*)?
                /// The points that the brush passes.
                path: Option<Vec<PathPoint>>,
                /// The brush on the path.
                brush: Option<BrushDef>,
                /// An outline, in place of a path.
                area: Option<AreaDef>,
                /// Keeps it to some kinds of ground.
                filter: FilterDef,
            }
        }

        impl crate::document::ToolKeys for $name {
            fn reach(&self) -> crate::document::Reach<'_> {
                let Self { path, brush, area, filter, .. } = self;
                crate::document::Reach { path: path.as_deref(), brush: brush.as_ref(), area: area.as_ref(), filter }
            }

            fn reach_mut(&mut self) -> crate::document::ReachMut<'_> {
                let Self { path, brush, area, filter, .. } = self;
                crate::document::ReachMut::of_tool((path, brush), area, filter)
            }
        }
    };
}
