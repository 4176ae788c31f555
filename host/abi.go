package host

import (
	"context"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// status is the result of a host call.
type status uint32

const (
	statusOK            status = 0
	statusNotFound      status = 1
	statusBadArgument   status = 2
	statusCASMismatch   status = 8
	statusUnimplemented status = 12
)

// The ABI's buffers.
const (
	bufferRequestBody  = 0
	bufferResponseBody = 1
	bufferCalloutBody  = 4
	bufferVMConfig     = 6
	bufferPluginConfig = 7
)

// The ABI's header maps.
const (
	mapRequestHeaders   = 0
	mapRequestTrailers  = 1
	mapResponseHeaders  = 2
	mapResponseTrailers = 3
	mapCalloutHeaders   = 6
	mapCalloutTrailers  = 7
)

// hostCall is one import. args holds its parameters in the ABI's order.
type hostCall struct {
	name   string
	params []api.ValueType
	run    func(in *wasmInstance, args []uint64) status
}

func i32s(n int) []api.ValueType { return slices.Repeat([]api.ValueType{api.ValueTypeI32}, n) }

func exportABI(env wazero.HostModuleBuilder) {
	idAndValue := []api.ValueType{api.ValueTypeI32, api.ValueTypeI64}
	for _, c := range []hostCall{
		{"proxy_log", i32s(3), proxyLog},
		{"proxy_get_log_level", i32s(1), getLogLevel},
		{"proxy_get_current_time_nanoseconds", i32s(1), getCurrentTime},
		{"proxy_set_tick_period_milliseconds", i32s(1), setTickPeriod},
		{"proxy_set_effective_context", i32s(1), setEffectiveContext},
		{"proxy_done", nil, always(statusOK)},
		{"proxy_get_buffer_bytes", i32s(5), getBufferBytes},
		{"proxy_get_buffer_status", i32s(3), getBufferStatus},
		{"proxy_set_buffer_bytes", i32s(5), setBufferBytes},
		{"proxy_get_header_map_size", i32s(2), onHeaderMap(getHeaderMapSize)},
		{"proxy_get_header_map_pairs", i32s(3), onHeaderMap(getHeaderMapPairs)},
		{"proxy_get_header_map_value", i32s(5), onHeaderMap(getHeaderMapValue)},
		{"proxy_set_header_map_pairs", i32s(3), onHeaderMap(setHeaderMapPairs)},
		{"proxy_add_header_map_value", i32s(5), onHeaderMap(addHeaderMapValue)},
		{"proxy_replace_header_map_value", i32s(5), onHeaderMap(replaceHeaderMapValue)},
		{"proxy_remove_header_map_value", i32s(3), onHeaderMap(removeHeaderMapValue)},
		{"proxy_continue_stream", i32s(1), continueStream},
		{"proxy_close_stream", i32s(1), closeStream},
		{"proxy_send_local_response", i32s(8), sendLocalResponse},
		{"proxy_http_call", i32s(10), httpCall},
		{"proxy_get_shared_data", i32s(5), getSharedData},
		{"proxy_set_shared_data", i32s(5), setSharedData},
		{"proxy_define_metric", i32s(4), defineMetric},
		{"proxy_increment_metric", idAndValue, incrementMetric},
		{"proxy_record_metric", idAndValue, recordMetric},
		{"proxy_get_metric", i32s(2), getMetric},
		{"proxy_get_property", i32s(4), getProperty},
		{"proxy_set_property", i32s(4), setProperty},
		{"proxy_call_foreign_function", i32s(6), always(statusNotFound)},
		// SDKs import these whether or not a module uses them.
		{"proxy_get_status", i32s(3), always(statusUnimplemented)},
		{"proxy_register_shared_queue", i32s(3), always(statusUnimplemented)},
		{"proxy_resolve_shared_queue", i32s(5), always(statusUnimplemented)},
		{"proxy_enqueue_shared_queue", i32s(3), always(statusUnimplemented)},
		{"proxy_dequeue_shared_queue", i32s(3), always(statusUnimplemented)},
		{"proxy_grpc_call", i32s(12), always(statusUnimplemented)},
		{"proxy_grpc_stream", i32s(9), always(statusUnimplemented)},
		{"proxy_grpc_send", i32s(4), always(statusUnimplemented)},
		{"proxy_grpc_cancel", i32s(1), always(statusUnimplemented)},
		{"proxy_grpc_close", i32s(1), always(statusUnimplemented)},
	} {
		env.NewFunctionBuilder().WithGoModuleFunction(c, c.params, i32s(1)).Export(c.name)
	}
}

// Call implements api.GoModuleFunction.
func (c hostCall) Call(ctx context.Context, caller api.Module, stack []uint64) {
	in := instanceOf(ctx)
	if in.module == nil {
		// The module is calling from its own initialisation, before wazero has handed it to us.
		if err := in.bind(caller); err != nil {
			panic(err)
		}
	}
	for i, kind := range c.params {
		if kind == api.ValueTypeI32 { // wazero leaves the upper half undefined
			stack[i] = uint64(uint32(stack[i]))
		}
	}
	stack[0] = uint64(c.run(in, stack))
}

func always(result status) func(*wasmInstance, []uint64) status {
	return func(*wasmInstance, []uint64) status { return result }
}

func proxyLog(in *wasmInstance, args []uint64) status {
	level := Level(args[0])
	if level > Critical {
		return statusBadArgument
	}
	in.logs = append(in.logs, logLine{level, in.text(args[1], args[2])})
	return statusOK
}

func getLogLevel(in *wasmInstance, args []uint64) status {
	in.putUint32(args[0], uint32(Trace))
	return statusOK
}

func getCurrentTime(in *wasmInstance, args []uint64) status {
	in.putUint64(args[0], uint64(time.Now().UnixNano()))
	return statusOK
}

func setTickPeriod(in *wasmInstance, args []uint64) status {
	in.setTickPeriod(time.Duration(args[0]) * time.Millisecond)
	return statusOK
}

func setEffectiveContext(in *wasmInstance, args []uint64) status {
	id := uint32(args[0])
	s := in.streams[id]
	if s == nil && id != rootID {
		return statusBadArgument
	}
	in.actOn(s)
	return statusOK
}

// flow finds the current stream's request (0) or response (1). Body buffers
// and stream types share these numbers.
func (in *wasmInstance) flow(direction uint64) *flow {
	switch {
	case in.current == nil:
		return nil
	case direction == bufferRequestBody:
		return &in.current.request
	case direction == bufferResponseBody:
		return &in.current.response
	}
	return nil
}

func (in *wasmInstance) buffer(kind uint64) (data []byte, reachable bool) {
	if f := in.flow(kind); f != nil {
		return f.body.data, f.bodyOpen
	}
	switch {
	case kind == bufferCalloutBody && in.answer != nil:
		return in.answer.body, true
	case kind == bufferPluginConfig:
		return in.config.Plugin, true
	}
	return nil, kind == bufferVMConfig
}

func getBufferBytes(in *wasmInstance, args []uint64) status {
	data, reachable := in.buffer(args[0])
	if !reachable {
		return statusNotFound
	}
	start, length, size := args[1], args[2], uint64(len(data))
	data = data[min(start, size):min(start+length, size)]
	copy(in.give(len(data), args[3], args[4]), data)
	return statusOK
}

func getBufferStatus(in *wasmInstance, args []uint64) status {
	data, reachable := in.buffer(args[0])
	if !reachable {
		return statusNotFound
	}
	in.putUint32(args[1], uint32(len(data)))
	in.putUint32(args[2], 0)
	return statusOK
}

func setBufferBytes(in *wasmInstance, args []uint64) status {
	f := in.flow(args[0])
	if f == nil || !f.bodyOpen {
		return statusNotFound
	}
	if !f.body.splice(args[1], args[2], in.view(args[3], args[4])) {
		return statusBadArgument
	}
	if f.buffering {
		f.checkLimit()
	}
	return statusOK
}

func continueStream(in *wasmInstance, args []uint64) status {
	if args[0] > bufferResponseBody {
		return statusBadArgument
	}
	if f := in.flow(args[0]); f != nil {
		f.resume()
	}
	return statusOK
}

func closeStream(in *wasmInstance, args []uint64) status {
	if args[0] > bufferResponseBody {
		return statusBadArgument
	}
	if in.current != nil {
		in.current.interrupt(reset)
	}
	return statusOK
}

func sendLocalResponse(in *wasmInstance, args []uint64) status {
	code := int(args[0])
	headers, ok := decodeHeaders(in.view(args[5], args[6]))
	if !ok || !isFinalStatus(code) {
		return statusBadArgument
	}
	if in.current != nil {
		in.current.interrupt(&localReply{status: code, headers: headers, body: in.text(args[3], args[4])})
	}
	return statusOK
}
