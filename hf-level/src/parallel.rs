/// Maps on rayon's threads, if there are any.
pub(crate) fn map_in_order<T: Sync, R: Send>(
    items: &[T],
    map: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    #[cfg(feature = "parallel")]
    {
        use rayon::prelude::*;
        items.par_iter().map(map).collect()
    }
    #[cfg(not(feature = "parallel"))]
    items.iter().map(map).collect()
}

/// Changes each item, on several threads if the feature `parallel` is on.
pub(crate) fn for_each_in<T: Send>(items: &mut [T], change: impl Fn(&mut T) + Sync + Send) {
    #[cfg(feature = "parallel")]
    {
        use rayon::prelude::*;
        items.par_iter_mut().for_each(change);
    }
    #[cfg(not(feature = "parallel"))]
    items.iter_mut().for_each(change);
}
