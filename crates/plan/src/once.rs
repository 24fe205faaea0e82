//! Work that is done once for each key, however many ask for it at the same time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use tokio::sync::OnceCell;

pub struct Once<T>(RefCell<HashMap<String, Rc<OnceCell<T>>>>);

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Once<T> {
    /// A failure is not kept.
    pub async fn get<E>(&self, key: String, work: impl Future<Output = Result<T, E>>) -> Result<T, E> {
        let cell = Rc::clone(self.0.borrow_mut().entry(key).or_default());
        cell.get_or_try_init(|| work).await.cloned()
    }
}
