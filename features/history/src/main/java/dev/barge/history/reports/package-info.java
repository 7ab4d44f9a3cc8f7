/** Reports as JSON lines, CSV or one HTML page. */
@NullMarked
package dev.barge.history.reports;

import org.jspecify.annotations.NullMarked;
