/** Local disk, on systems with POSIX permissions. */
@NullMarked
package dev.barge.store.local;

import org.jspecify.annotations.NullMarked;
