@rem "npm start" runs the server with exec, so that signals reach it. Windows has no exec, and finds this instead.
@%*
