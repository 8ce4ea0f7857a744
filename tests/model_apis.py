"""Loopback stand-ins for the chat APIs. Each refuses what the real one would, as a reasoning model."""

import json
import re
from dataclasses import dataclass

KEY = "key-0123456789"
NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
GEMINI_NAME = re.compile(r"[a-zA-Z_][a-zA-Z0-9_.:-]{0,63}")


@dataclass
class Asked:
    system: str
    user: str
    tools: dict
    """Each tool's description by its name, in the order sent."""
    body: dict
    turns: list
    """The whole conversation, as a requests file writes it."""


@dataclass
class Call:
    name: str
    arguments: object = None


class Refused(Exception):
    pass


def need(condition, message):
    if not condition:
        raise Refused(message)


def only(fields, known):
    need(set(fields) <= set(known.split()), f"unsupported parameter: {sorted(set(fields) - set(known.split()))}")


def described(tools, name_rule):
    need(all(name_rule.fullmatch(tool["name"]) for tool in tools), "invalid tool name")
    need(len({tool["name"] for tool in tools}) == len(tools), "tool names must be unique")
    return {tool["name"]: tool.get("description", "") for tool in tools}


def asked(system, turns, tools, body):
    need(all("call" not in turn or "result" in turn for turn in turns), "a call has no result")
    return Asked(system, [turn["user"] for turn in turns if "user" in turn][-1], tools, body, turns)


class Turns(list):
    def __init__(self):
        self.calls = {}

    def call(self, key, name, arguments):
        need(NAME.fullmatch(name) and isinstance(arguments, dict), "invalid call")
        self.calls[key] = {"call": name, "arguments": arguments}
        self.append(self.calls[key])

    def result(self, key, result):
        need(key in self.calls, "a result for no call")
        self.calls[key]["result"] = result


class OpenAi:
    path = "/v1/chat/completions"

    def key(self, headers):
        return headers.get("authorization", "").removeprefix("Bearer ")

    def read(self, body, _):
        only(body, "model messages tools response_format seed")
        need(body.get("tools") != [], "tools is empty")
        for tool in body.get("tools", []):
            need(set(tool) == {"type", "function"} and tool["type"] == "function", "invalid tool")
            only(tool["function"], "name description parameters strict")
        turns, system = Turns(), ""
        for message in body["messages"]:
            if message["role"] == "system":
                system = message["content"]
            elif message["role"] == "tool":
                turns.result(message["tool_call_id"], message["content"])
            elif "tool_calls" in message:
                (call,) = message["tool_calls"]
                turns.call(call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))
            else:
                turns.append({message["role"]: message["content"]})
        return asked(system, turns, described([tool["function"] for tool in body.get("tools", [])], NAME), body)

    def write(self, answer):
        message = {"role": "assistant", "content": answer}
        if isinstance(answer, Call):
            arguments = answer.arguments if isinstance(answer.arguments, str) else json.dumps(answer.arguments or {})
            call = {"id": "c", "type": "function", "function": {"name": answer.name, "arguments": arguments}}
            message = {"role": "assistant", "content": None, "tool_calls": [call]}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        return {"id": "r", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}


class Responses(OpenAi):
    path = "/v1/responses"

    def read(self, body, _):
        only(body, "model input instructions tools text store")
        for tool in body.get("tools", []):
            only(tool, "type name description parameters strict")
            need(tool["type"] == "function" and "strict" in tool, "invalid tool")
        turns = Turns()
        for item in body["input"]:
            if item.get("type") == "function_call":
                turns.call(item["call_id"], item["name"], json.loads(item["arguments"]))
            elif item.get("type") == "function_call_output":
                turns.result(item["call_id"], item["output"])
            else:
                turns.append({item["role"]: item["content"]})
        return asked(body.get("instructions", ""), turns, described(body.get("tools", []), NAME), body)

    def write(self, answer):
        content = [{"type": "output_text", "text": answer, "annotations": []}]
        item = {"type": "message", "id": "i", "role": "assistant", "status": "completed", "content": content}
        if isinstance(answer, Call):
            arguments = json.dumps(answer.arguments or {})
            item = {"type": "function_call", "call_id": "c", "name": answer.name, "arguments": arguments}
        return {
            "id": "r",
            "object": "response",
            "created_at": 1,
            "model": "m",
            "status": "completed",
            "output": [{"type": "reasoning", "id": "t", "summary": []}, item],
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
        }


class Anthropic:
    path = "/v1/messages"

    def key(self, headers):
        return headers.get("authorization", "").removeprefix("Bearer ")

    def read(self, body, headers):
        need(headers["anthropic-version"] == "2026-10-21", "anthropic-version: header is required")
        only(body, "model messages max_tokens system tools")
        need(body["max_tokens"] > 0 and body["messages"][-1]["role"] == "user", "invalid")
        for tool in body.get("tools", []):
            only(tool, "name description input_schema input_examples strict")
            need("input_schema" in tool, "input_schema: field required")
        turns = Turns()
        for message in body["messages"]:
            content = message["content"]
            for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
                if block["type"] == "tool_use":
                    turns.call(block["id"], block["name"], block["input"])
                elif block["type"] == "tool_result":
                    turns.result(block["tool_use_id"], block["content"])
                else:
                    turns.append({message["role"]: block["text"]})
        return asked(body.get("system", ""), turns, described(body.get("tools", []), NAME), body)

    def write(self, answer):
        blocks = [{"type": "thinking", "thinking": "Hm.", "signature": "s"}]
        if isinstance(answer, Call):
            blocks.append({"type": "tool_use", "id": "c", "name": answer.name, "input": answer.arguments or {}})
        else:
            blocks.append({"type": "text", "text": answer})
        return {
            "id": "r",
            "type": "message",
            "role": "assistant",
            "model": "m",
            "content": blocks,
            "stop_reason": "tool_use" if isinstance(answer, Call) else "end_turn",
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }


class Gemini:
    path = "/v1(beta)?/models/m:generateContent"

    def key(self, headers):
        return headers.get("x-goog-api-key", "")

    def read(self, body, _):
        only(body, "contents systemInstruction tools generationConfig")
        only(body.get("generationConfig", {}), "responseMimeType responseJsonSchema")
        tools = [tool for group in body.get("tools", []) for tool in group["functionDeclarations"]]
        for tool in tools:
            only(tool, "name description parameters parametersJsonSchema parameters_json_schema")
            need("additionalProperties" not in json.dumps(tool.get("parameters")), "unknown name additionalProperties")
        system = body["systemInstruction"]["parts"][0]["text"] if "systemInstruction" in body else ""
        turns = Turns()
        for content in body["contents"]:
            for part in content["parts"]:
                if call := part.get("functionCall"):
                    need("thoughtSignature" in part, "function call is missing a thought_signature")
                    turns.call(call["name"], call["name"], call["args"])
                elif result := part.get("functionResponse"):
                    turns.result(result["name"], result["response"]["output"])
                else:
                    turns.append({{"model": "assistant", "user": "user"}[content["role"]]: part["text"]})
        return asked(system, turns, described(tools, GEMINI_NAME), body)

    def write(self, answer):
        is_call = isinstance(answer, Call)
        part = {"functionCall": {"name": answer.name, "args": answer.arguments or {}}} if is_call else {"text": answer}
        content = {"role": "model", "parts": [{"text": "Hm {}.", "thought": True}, part]}
        return {"candidates": [{"content": content, "finishReason": "STOP"}]}


APIS = {"openai": OpenAi(), "openai-responses": Responses(), "anthropic": Anthropic(), "gemini": Gemini()}


class StandIn:
    """`decide(asked)` gives a Call, a text, or a raw (status, body, headers)."""

    def __init__(self, serve, decide, api="openai", key=""):
        self.api, self.key, self.decide = APIS[api], key, decide
        self.asked = []
        self.url = serve(self.answer) + ("/v1" if api.startswith("openai") else "")
        self.flags = ["--model=m", f"--model-url={self.url}", f"--model-api={api}"]

    def answer(self, request):
        if not re.fullmatch(self.api.path, request.path):
            return 404, {"error": {"message": "no such path"}}
        if self.api.key(request.headers) != self.key:
            return 401, {"error": {"message": f"invalid key {self.api.key(request.headers)}"}}
        try:
            asked = self.api.read(json.loads(request.body), request.headers)
        except Refused as refusal:
            return 400, {"error": {"message": str(refusal)}}
        self.asked.append(asked)
        answer = self.decide(asked)
        return answer if isinstance(answer, tuple) else (200, self.api.write(answer))
