//! Typed calls. Each is queued at once, and gives `None` if the object cannot answer it.

use std::collections::HashMap;

use computer_use_core::{Point, Rect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::wire::StructureBuilder;
use zbus::{DynamicType, ObjectPath, OwnedObjectPath, OwnedVariant, Type, Variant};

use super::NativeStates;
use crate::dbus::{Address, Pipeline};

const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
const LABELLED_BY: u32 = 2;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Coordinates {
    #[default]
    Screen = 0,
    Window = 1,
    Parent = 2,
}

/// The properties of `Accessible` that we use.
#[derive(Debug, Clone, Default)]
pub(crate) struct Summary {
    pub name: String,
    pub parent: Option<Address>,
    pub child_count: i32,
}

/// Reads an object reference that came in a reply from `from`.
pub(crate) fn reference(from: &Address, bus: &str, path: &ObjectPath) -> Option<Address> {
    let bus = if bus == &*from.bus { from.bus.clone() } else { bus.into() };
    (!bus.is_empty() && path.as_str() != "/org/a11y/atspi/null")
        .then(|| Address { bus, path: path.as_str().into() })
}

fn reference_in(from: &Address, value: &Variant) -> Option<Address> {
    let Variant::Structure(structure) = value else { return None };
    let [Variant::Str(bus), Variant::ObjectPath(path)] = structure.fields() else { return None };
    reference(from, bus, path)
}

impl Pipeline {
    /// Calls `method`, which is written `Interface.Member` without AT-SPI's prefix.
    pub fn ask<'a, T, B>(
        &'a self,
        to: &Address,
        method: &str,
        body: &B,
    ) -> impl Future<Output = Option<T>> + use<'a, T, B>
    where
        T: DeserializeOwned + Type,
        B: Serialize + DynamicType,
    {
        let (interface, member) = method.split_once('.').expect("a method is written Interface.Member");
        let reply = self.call(to, &["org.a11y.atspi.", interface].concat(), member, body);
        async { reply.await?.body().deserialize().ok() }
    }

    /// A call that changes something, and so may make the app open a modal dialog inside its handler.
    ///
    /// If the connection closes while GTK 3 is in there, the app's next key press deadlocks it for good,
    /// whoever presses the key. So the call carries our end of the socket as one more argument. The app
    /// ignores it, and holds it open for exactly as long as the handler runs, even if we exit.
    /// Sending anything more would deadlock it too, so a pipe goes along to say when the link is free again.
    pub async fn change<'b>(
        &self,
        to: &Address,
        method: &str,
        arguments: impl IntoIterator<Item = Variant<'b>>,
    ) -> Option<bool> {
        let anchors = self.anchors(to).into_iter().flatten().map(|anchor| Variant::Fd(anchor.into()));
        let arguments: Vec<_> = arguments.into_iter().chain(anchors).collect();
        if arguments.is_empty() {
            return self.ask(to, method, &()).await;
        }
        let body = arguments.into_iter().fold(StructureBuilder::new(), StructureBuilder::append_field);
        self.ask(to, method, &body.build().ok()?).await
    }

    /// Reads `property`, which is written like a method.
    pub fn get<'a, T: TryFrom<OwnedVariant>>(
        &'a self,
        to: &Address,
        property: &str,
    ) -> impl Future<Output = Option<T>> + use<'a, T> {
        let (interface, name) = property.split_once('.').expect("a property is written Interface.Name");
        let reply = self.call(to, PROPERTIES, "Get", &(["org.a11y.atspi.", interface].concat(), name));
        async { reply.await?.body().deserialize::<OwnedVariant>().ok()?.try_into().ok() }
    }

    pub async fn set(&self, to: &Address, property: &str, value: Variant<'_>) -> Option<bool> {
        let (interface, name) = property.split_once('.').expect("a property is written Interface.Name");
        let body = (["org.a11y.atspi.", interface].concat(), name, value);
        self.call(to, PROPERTIES, "Set", &body).await.map(|_| true)
    }

    /// Never for Qt, which crashes on `GetAll`.
    pub async fn summary(&self, of: &Address) -> Option<Summary> {
        let body = self.call(of, PROPERTIES, "GetAll", &"org.a11y.atspi.Accessible").await?.body();
        let mut summary = Summary::default();
        for (key, value) in body.deserialize::<HashMap<&str, Variant>>().ok()? {
            match (key, &value) {
                ("Name", Variant::Str(name)) => summary.name = name.to_string(),
                ("ChildCount", Variant::I32(count)) => summary.child_count = *count,
                ("Parent", parent) => summary.parent = reference_in(of, parent),
                _ => {}
            }
        }
        Some(summary)
    }

    pub async fn parent(&self, of: &Address) -> Option<Address> {
        reference_in(of, &*self.get::<OwnedVariant>(of, "Accessible.Parent").await?)
    }

    pub fn states<'a>(&'a self, of: &Address) -> impl Future<Output = Option<NativeStates>> + use<'a> {
        let words = self.ask::<Vec<u32>, _>(of, "Accessible.GetState", &());
        async { Some(NativeStates::from_words(&words.await?)) }
    }

    pub fn extents<'a>(
        &'a self,
        of: &Address,
        coordinates: Coordinates,
    ) -> impl Future<Output = Option<Rect>> + use<'a> {
        let reply = self.ask::<(i32, i32, i32, i32), _>(of, "Component.GetExtents", &(coordinates as u32));
        async { reply.await.map(|(x, y, width, height)| Rect::new(x, y, width, height)) }
    }

    /// A call whose reply is one object.
    pub async fn object<B: Serialize + DynamicType>(
        &self,
        to: &Address,
        method: &str,
        body: B,
    ) -> Option<Address> {
        let (bus, path): (String, OwnedObjectPath) = self.ask(to, method, &body).await?;
        reference(to, &bus, &path)
    }

    /// A call whose reply is a list of objects.
    pub async fn objects<B: Serialize + DynamicType>(
        &self,
        to: &Address,
        method: &str,
        body: B,
    ) -> Option<Vec<Address>> {
        let list: Vec<(String, OwnedObjectPath)> = self.ask(to, method, &body).await?;
        Some(list.iter().filter_map(|(bus, path)| reference(to, bus, path)).collect())
    }

    pub async fn children(&self, of: &Address) -> Vec<Address> {
        self.objects(of, "Accessible.GetChildren", ()).await.unwrap_or_default()
    }

    pub async fn child_at_point(
        &self,
        of: &Address,
        point: Point,
        coordinates: Coordinates,
    ) -> Option<Address> {
        self.object(of, "Component.GetAccessibleAtPoint", (point.x, point.y, coordinates as u32)).await
    }

    /// The objects under `root` that have all of `states` and, unless it is empty, one of `roles`.
    ///
    /// The app does the walk, so this must never reach a table that makes its cells on demand.
    pub async fn matches(
        &self,
        root: &Address,
        states: NativeStates,
        roles: &[u32],
        deep: bool,
    ) -> Option<Vec<Address>> {
        const ALL: i32 = 1;
        const ANY: i32 = 2;
        const DOCUMENT_ORDER: u32 = 1;
        let state_words = vec![states.bits() as i32, (states.bits() >> 32) as i32];
        let mut role_words = vec![0_i32; 5];
        roles.iter().for_each(|role| role_words[*role as usize / 32] |= 1 << (role % 32));
        let (attributes, interfaces) = (HashMap::<String, String>::new(), Vec::<String>::new());
        let by_role = if roles.is_empty() { ALL } else { ANY };
        let rule = (state_words, ALL, attributes, ALL, role_words, by_role, interfaces, ALL, false);
        self.objects(root, "Collection.GetMatches", (rule, DOCUMENT_ORDER, 0_i32, deep)).await
    }

    pub async fn attributes(&self, of: &Address) -> HashMap<String, String> {
        self.ask(of, "Accessible.GetAttributes", &()).await.unwrap_or_default()
    }

    pub async fn label_of(&self, of: &Address) -> Option<String> {
        let relations: Vec<(u32, Vec<(String, OwnedObjectPath)>)> =
            self.ask(of, "Accessible.GetRelationSet", &()).await?;
        let (bus, path) = relations.iter().find(|(kind, _)| *kind == LABELLED_BY)?.1.first()?;
        self.get(&reference(of, bus, path)?, "Accessible.Name").await
    }
}
