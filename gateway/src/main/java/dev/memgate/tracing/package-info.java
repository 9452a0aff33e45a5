/** OpenTelemetry traces of calls. A span holds a name, a time and an outcome, and never text that a caller sent. */
@NullMarked
package dev.memgate.tracing;

import org.jspecify.annotations.NullMarked;
