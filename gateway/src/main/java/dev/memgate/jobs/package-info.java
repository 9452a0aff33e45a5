/** Background work: every repeating job is declared as a {@code Job} and run by the one {@code JobScheduler}. */
@NullMarked
package dev.memgate.jobs;

import org.jspecify.annotations.NullMarked;
