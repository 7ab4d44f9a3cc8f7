/** Lists of a finished tree, with sizes and checksums. */
@NullMarked
package dev.barge.core.manifest;

import org.jspecify.annotations.NullMarked;
