"""What Python is started on. It is short, as this is the one frame that lies below the student's own."""

import gradeline_start

program = gradeline_start.begin_run()
try:
    exec(program.code(), program.become_main())
except SystemExit as stop:
    program.leave_quickly(stop.code)
    raise
program.leave_quickly(None)
