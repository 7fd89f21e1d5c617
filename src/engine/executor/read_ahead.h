/*
 * read_ahead.h
 *		Decides whether the node may work on more rows than it has been asked for.
 */
#ifndef JOINER_READ_AHEAD_H
#define JOINER_READ_AHEAD_H

#include "engine/executor/state.h"

extern void joiner_install_run_hook(void);

/* Whether all of the node's rows will be asked for, unless the query fails. */
extern bool joiner_will_be_drained(JoinerState *state);

/* Whether the statement is being run to its end. */
extern bool joiner_statement_is_drained(const EState *estate);

extern bool joiner_may_read_ahead(JoinerState *state);

/*
 * Whether that must wait for now.  A join above is peeking and may stop at the first row; or the
 * node may be stopped anyway, and a later row could start an InitPlan.
 */
extern bool joiner_must_hold_back(JoinerState *state);

#endif /* JOINER_READ_AHEAD_H */
