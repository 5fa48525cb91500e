//! Native combo boxes, which GTK 3 and Qt name after their choice.

use computer_use_core::{Node, Role};
use futures_lite::future::zip;

use super::Pass;
use super::node::Reading;
use crate::atspi::Toolkit;

impl Pass {
    /// Makes the choice its value and the label beside it its name, so that it keeps its ref as it changes.
    pub(super) async fn name_combobox(&self, reading: &Reading<'_>, node: &mut Node) {
        let (pipeline, address, toolkit) = (&self.pipeline, &reading.address, self.peer.toolkit);
        if reading.role != Role::Combobox
            || reading.object.context.in_web
            || !matches!(toolkit, Toolkit::Atk | Toolkit::Qt | Toolkit::Java)
        {
            return;
        }
        let choice = async {
            match toolkit {
                Toolkit::Qt => pipeline.get::<String>(address, "Accessible.Name").await,
                _ => {
                    pipeline
                        .get(
                            &pipeline.object(address, "Selection.GetSelectedChild", 0).await?,
                            "Accessible.Name",
                        )
                        .await
                }
            }
        };
        let (choice, label) = zip(choice, pipeline.label_of(address)).await;
        node.value = choice.unwrap_or_default();
        if node.name == node.value {
            node.name = label.unwrap_or_default();
        }
    }
}
